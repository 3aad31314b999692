import { didYouMean, numberIn, own, quote, words } from '@metaledger/json';
import { valueKindOf } from '../fields/field-values';
import { holdsJson, isStorable, meaningOf, NOTHING, operandFlaw } from './operands';
import { type Comparison, type Condition, either, every, fieldLike, negation, type Value } from './query';
import { NotQueryable, type QuerySetting } from './setting';
import { boundsOfDay, dayIn, isBareDate, withZone } from './zones';

const MOST_TERMS = 500;
const MOST_VALUES = 10_000;
/** SQLite takes no pattern of over 50,000 bytes. */
const LONGEST_PATTERN = 10_000;

const COMPARISONS: Record<string, Comparison> = { $gt: '>', $gte: '>=', $lt: '<', $lte: '<=' };
const OPPOSITES: Record<string, string> = { $ne: '$eq', $nin: '$in', $notContains: '$contains' };

export const likeText = (text: string): string => text.replace(/[%_\\]/g, '\\$&');

/** A backslash at the end escapes nothing, and is text. */
const asPattern = (text: string): string =>
  text.replace(/\\.|\\$/gs, (escape) => (escape.length === 1 ? '\\\\' : escape));

const PATTERNS: Record<string, (text: string) => string> = {
  $contains: (text) => `%${likeText(text)}%`,
  $icontains: (text) => `%${likeText(text)}%`,
  $startsWith: (text) => `${likeText(text)}%`,
  $endsWith: (text) => `%${likeText(text)}`,
  $like: asPattern,
  $ilike: asPattern,
};

const OPERATORS = [
  ...words('$eq $in $between $null $exists $empty $not'),
  ...[COMPARISONS, OPPOSITES, PATTERNS].flatMap(Object.keys),
];

/** A value that a filter names, and the path by which it does. */
export interface Subject {
  name: string;
  value: Value;
}

/** Turns one operator of a filter into a condition, and keeps count of the filter's size. */
export class Operators {
  private terms = 0;
  private values = 0;

  constructor(readonly setting: QuerySetting) {}

  count(terms: number): void {
    if ((this.terms += terms) > MOST_TERMS) throw new NotQueryable(`A filter has ${MOST_TERMS} terms at most.`);
  }

  apply(subject: Subject, operator: string, operand: unknown): Condition {
    const { name, value } = subject;
    const opposite = own(OPPOSITES, operator);
    if (opposite) return negation(this.apply(subject, opposite, operand));
    const comparison = own(COMPARISONS, operator);
    if (comparison) return this.compare(subject, comparison, operand);
    if (own(PATTERNS, operator)) return this.match(subject, operator, operand);
    const needs = (what: string): NotQueryable => new NotQueryable(`${operator} on ${quote(name)} takes ${what}.`);
    switch (operator) {
      case '$eq':
        return this.among(subject, [operand]);
      case '$in':
        if (!Array.isArray(operand)) throw new NotQueryable(`$in and $nin on ${quote(name)} take a list.`);
        return this.among(subject, operand);
      case '$between':
        if (!Array.isArray(operand) || operand.length !== 2) throw needs('a list of two values');
        return every(this.compare(subject, '>=', operand[0]), this.compare(subject, '<=', operand[1]));
      case '$null':
      case '$exists':
      case '$empty': {
        if (typeof operand !== 'boolean') throw needs('true or false');
        const isMissing: Condition = { kind: operator === '$empty' ? 'empty' : 'null', value };
        return operand === (operator === '$exists') ? negation(isMissing) : isMissing;
      }
      default:
        throw new NotQueryable(`${quote(operator)} is not a filter operator.${didYouMean(operator, OPERATORS)}`);
    }
  }

  /** A list goes by its members, unless it is compared with a whole list. */
  private among(subject: Subject, written: readonly unknown[]): Condition {
    const { value } = subject;
    const kind = valueKindOf(fieldLike(value));
    const all = written.map((one) => this.operand(subject, one, true)).filter((one) => one !== NOTHING);
    // Each day is a range of its own.
    if (kind === 'date' || kind === 'datetime') this.count(all.length);
    const isMember = (one: unknown): boolean => kind === 'texts' && !Array.isArray(one);
    const isDay = (one: unknown): one is string => kind === 'datetime' && isBareDate(one);
    const given = all.filter((one) => one !== null);
    const members = given.filter(isMember);
    const whole = given.filter((one) => !isMember(one) && !isDay(one));
    const parts = given.filter(isDay).map((day) => every(this.bound(value, '>=', day), this.bound(value, '<=', day)));
    if (whole.length > 0) parts.push({ kind: 'among', value, operands: whole });
    if (members.length > 0) parts.push({ kind: 'member', value, operands: members });
    if (given.length < all.length) parts.push({ kind: 'null', value });
    return either(...parts);
  }

  private compare(subject: Subject, operator: Comparison, written: unknown): Condition {
    if (holdsJson(fieldLike(subject.value)))
      throw new NotQueryable(
        `The field ${quote(subject.name)} has no order. Compare it for equality, or search a list with $contains.`,
      );
    const operand = this.operand(subject, written, false);
    return operand === NOTHING ? either() : this.bound(subject.value, operator, operand);
  }

  /** Against a time, a date is that whole day. */
  private bound(value: Value, operator: Comparison, given: unknown): Condition {
    const isDay = valueKindOf(fieldLike(value)) === 'datetime' && isBareDate(given);
    const operand = isDay
      ? boundsOfDay(given, this.setting.timezone)[operator === '>=' || operator === '<' ? 0 : 1]
      : given;
    return { kind: 'compare', value, operator, operand };
  }

  /** In a list, `$contains` finds a whole member, and the others look into each. */
  private match(subject: Subject, operator: string, written: unknown): Condition {
    const { name, value } = subject;
    const field = fieldLike(value);
    const text = this.meaning(written);
    if (text === NOTHING) return either();
    if (operator === '$contains' && holdsJson(field) && text !== null)
      return { kind: 'member', value, operands: [text] };
    if (typeof text !== 'string' || !isStorable(text) || !['text', 'time', 'texts'].includes(valueKindOf(field)))
      throw new NotQueryable(`${operator} on ${quote(name)} needs a text field and a string.`);
    if (text.length > LONGEST_PATTERN)
      throw new NotQueryable(`${operator} takes ${LONGEST_PATTERN} characters at most.`);
    const pattern = own(PATTERNS, operator)?.(text) ?? text;
    return { kind: 'like', value, pattern, ignoresCase: operator.startsWith('$i') };
  }

  private meaning(written: unknown): unknown {
    if (++this.values > MOST_VALUES) throw new NotQueryable(`A filter has ${MOST_VALUES} values at most.`);
    return meaningOf(written, this.setting);
  }

  private operand({ name, value }: Subject, written: unknown, isEquality: boolean): unknown {
    const { columns, timezone } = this.setting;
    const field = fieldLike(value);
    const given = this.meaning(written);
    // A read gives a long result as text.
    const isLong = value.kind !== 'field' && valueKindOf(field) === 'number' && typeof given === 'string';
    const operand = (isLong ? numberIn(given) : undefined) ?? given;
    if (operand === NOTHING || (operand === null && isEquality)) return operand;
    const flaw = operandFlaw(field, operand, value.kind === 'field' ? columns : 'managed', isEquality);
    if (flaw !== undefined) throw new NotQueryable(`A value compared with ${quote(name)} ${flaw}.`);
    if (typeof operand !== 'string') return operand;
    const kind = valueKindOf(field);
    return kind === 'date' ? dayIn(operand, timezone) : kind === 'datetime' ? withZone(operand, timezone) : operand;
  }
}
