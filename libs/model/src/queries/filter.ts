import { isMap } from '@metaledger/expressions';
import { didYouMean, isObject, own, quote, words } from '@metaledger/json';
import { fieldOf, isLookup } from '../fields/field-paths';
import type { ObjectBody } from '../fields/object-shape';
import { isLiteral } from '../references/placeholder-names';
import { compared } from './calculation';
import { holdsJson } from './operands';
import type { Operators, Subject } from './operators';
import { type Condition, every, fieldLike, negation, type Value, valueTypeOf } from './query';
import { NotQueryable } from './setting';
import { dayInZone } from './zones';

/** The names that lists and views give to operators, in lower case and without `_` or `$`. */
// prettier-ignore
const SPELLINGS: Record<string, string> = {
  $eq: '= == eq equals', $ne: '!= <> ne neq notequals',
  $gt: '> gt greaterthan after', $gte: '>= gte greaterthanorequal greaterorequal',
  $lt: '< lt lessthan before', $lte: '<= lte lessthanorequal lessorequal',
  $in: 'in', $nin: 'nin notin', $between: 'between', $like: 'like', $ilike: 'ilike',
  $contains: 'contains', $notContains: 'notcontains', $icontains: 'icontains',
  $startsWith: 'startswith', $endsWith: 'endswith',
};

const BY_SPELLING = Object.fromEntries(
  Object.entries(SPELLINGS).flatMap(([operator, names]) => words(names).map((name) => [name, operator])),
);

/** These take no value. */
const TESTS: Record<string, [operator: string, operand: boolean]> = {
  isnull: ['$null', true],
  isnotnull: ['$null', false],
  isempty: ['$empty', true],
  isnotempty: ['$empty', false],
};

const BETWEEN_FIELDS: Record<string, string> = { $eq: '==', $ne: '!=', $gt: '>', $gte: '>=', $lt: '<', $lte: '<=' };

/** The records that a filter is about. */
export interface Filtered {
  object: ObjectBody;
  valueAt(path: string): Value;
}

/** Reads a filter in any notation: Mongo's, `[field, operator, value]`, or a view's `{field, operator, value}`. */
export class FilterReader {
  constructor(
    private readonly rows: Filtered,
    private readonly operators: Operators,
  ) {}

  read(filter: unknown): Condition {
    this.operators.count(1);
    if (Array.isArray(filter)) return this.fromList(filter);
    if (!isMap(filter))
      throw new NotQueryable('A filter is an object such as {"qty": {"$gte": 2}}, or a list such as ["qty", ">", 2].');
    const { field, operator, value } = filter;
    const isRule = typeof field === 'string' && typeof operator === 'string';
    if (isRule && !(fieldOf(this.rows.object, 'field') && fieldOf(this.rows.object, 'operator')))
      return this.fromWords(field, operator, value);
    return every(...Object.entries(filter).map(([key, part]) => this.fromEntry(key, part)));
  }

  private fromList([head, ...rest]: unknown[]): Condition {
    if (typeof head !== 'string')
      return every(...(head === undefined ? [] : [head, ...rest]).map((term) => this.read(term)));
    const [operator, value] = rest;
    if (typeof operator !== 'string' && /^(and|or|not)$/i.test(head))
      return this.fromEntry(`$${head.toLowerCase()}`, rest);
    if (typeof operator !== 'string' || rest.length > 2)
      throw new NotQueryable('A comparison is [field, operator, value].');
    return this.fromWords(head, operator, value);
  }

  private fromWords(path: string, written: string, value: unknown): Condition {
    const spelling = written.toLowerCase().replace(/[$_ ]/g, '');
    const [operator, operand] = own(TESTS, spelling) ?? [own(BY_SPELLING, spelling), value];
    if (operator === undefined) {
      const known = [...Object.keys(BY_SPELLING), ...Object.keys(TESTS)];
      throw new NotQueryable(`${quote(written)} is not a filter operator.${didYouMean(spelling, known)}`);
    }
    if (operand === undefined) throw new NotQueryable(`The filter on ${quote(path)} has no value.`);
    return this.apply(this.subjectAt(path), operator, operand);
  }

  private fromEntry(key: string, value: unknown): Condition {
    if (key === '$not') return negation(this.read(value));
    if (key === '$and' || key === '$or') {
      if (!Array.isArray(value)) throw new NotQueryable(`${key} takes a list of filters.`);
      return { kind: key === '$and' ? 'all' : 'any', of: value.map((term) => this.read(term)) };
    }
    if (key.startsWith('$'))
      throw new NotQueryable(`${quote(key)} cannot stand here. Use $and, $or, $not or a field's name.`);
    return this.constrain(this.subjectAt(key), value);
  }

  private constrain(subject: Subject, value: unknown): Condition {
    if (!isMap(value) || isLiteral(value) || Object.hasOwn(value, '$field')) return this.apply(subject, '$eq', value);
    const field = fieldLike(subject.value);
    const entries = Object.entries(value);
    const hasOperator = entries.some(([key]) => key.startsWith('$'));
    if (holdsJson(field) && !hasOperator) return this.apply(subject, '$eq', value);
    if (entries.length === 0) throw new NotQueryable(`The filter on ${quote(subject.name)} has no operator.`);
    if (isLookup(field) && !hasOperator)
      throw new NotQueryable(
        `To follow a lookup, write a path such as ${quote(`${subject.name}.${entries[0]?.[0] ?? ''}`)}.`,
      );
    return every(...entries.map(([operator, operand]) => this.apply(subject, operator, operand)));
  }

  private apply(subject: Subject, operator: string, operand: unknown): Condition {
    if (operator === '$not') {
      this.operators.count(1);
      return negation(this.constrain(subject, operand));
    }
    const other = isObject(operand) ? own(operand, '$field') : undefined;
    if (typeof other !== 'string') return this.operators.apply(subject, operator, operand);
    const both = [subject.value, this.subjectAt(other).value];
    // Against a date, a time goes by its day.
    const [left, right] = (
      both.some((one) => valueTypeOf(one) === 'day')
        ? both.map((one) => dayInZone(one, this.operators.setting.timezone))
        : both
    ) as [Value, Value];
    const value = compared(own(BETWEEN_FIELDS, operator) ?? '', left, right);
    if (value) return { kind: 'true', value };
    throw new NotQueryable(`${operator} cannot compare ${quote(subject.name)} with ${quote(other)}.`);
  }

  private subjectAt(name: string): Subject {
    return { name, value: this.rows.valueAt(name) };
  }
}
