import type { Steps } from '@metaledger/catalog';
import { areEqual, expressionOf, type HostFunctions, NotComputed } from '@metaledger/expressions';
import { isObject, type JsonObject, nameAt, own, quote } from '@metaledger/json';
import {
  addressFlaw,
  type Field,
  fieldOf,
  isComputed,
  isLookup,
  type ObjectBody,
  ownPath,
  ruleNotRun,
} from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { isBlank } from '../columns/table';
import { type Needs, needsOf, pathsOf } from '../computing/needs';
import { newRun } from '../computing/record-view';
import { holds, ruleFailed, type Violation, violationOf, type Write } from './validations';

/** One thing that an object asks of its records. */
interface Rule {
  events: readonly unknown[];
  /** Set if it is about these fields of the record. It then lets an old record be, while they stay. */
  watches?: string[];
  judge(write: Write): Violation | undefined;
}

const BOTH = ['insert', 'update'];

/** An object's validations, and its fields' conditions and formats. */
export class RecordRules {
  readonly needs: Needs;
  private readonly rules: Rule[] = [];
  private readonly paths: string[][] = [];

  private constructor(
    private readonly object: ObjectBody,
    private readonly functions: HostFunctions,
  ) {
    for (const [name, field] of Object.entries(object.fields)) if (!isComputed(field)) this.addField(name, field);
    const priorityOf = ({ priority }: JsonObject): number => (typeof priority === 'number' ? priority : 100);
    for (const rule of (object.validations ?? []).toSorted((left, right) => priorityOf(left) - priorityOf(right)))
      this.addValidation(rule);
    this.needs = needsOf(object, this.paths);
  }

  static of(object: ObjectBody, functions: HostFunctions): RecordRules {
    const rules = known.get(object) ?? new RecordRules(object, functions);
    known.set(object, rules);
    return rules;
  }

  get isEmpty(): boolean {
    return this.rules.length === 0;
  }

  /** It yields after each rule. */
  *violations(write: Write): Steps<Violation[]> {
    const { record, previous, changed, now } = write;
    const stays = (name: string): boolean =>
      isComputed(own(this.object.fields, name))
        ? areEqual(record.read([name], 0, newRun(now)), previous?.read([name], 0, newRun(now)))
        : !changed.has(name);
    const found: Violation[] = [];
    for (const rule of this.rules) {
      if (!rule.events.includes(previous ? 'update' : 'insert') || (previous && rule.watches?.every(stays))) continue;
      const violation = rule.judge(write);
      if (violation) found.push(violation);
      yield;
    }
    return found;
  }

  /** Notes what some expressions read. It gives the record's own fields among that, unless the rule must always run. */
  private reading(written: readonly unknown[], fields: readonly string[]): string[] | undefined {
    const expressions = written.flatMap((one) => expressionOf(one) ?? []);
    this.paths.push(
      ...fields.map((name) => [name]),
      ...expressions.flatMap((expression) => pathsOf(this.object, expression)),
    );
    const paths = expressions.flatMap((expression) => expression.paths);
    const reads = paths.map((path) => (path.names[0] === 'previous' ? [] : (ownPath(this.object, path) ?? [])));
    const isOwn = ([name = '', next]: string[]): boolean =>
      next === undefined || !isLookup(fieldOf(this.object, name) ?? { type: 'json' });
    // One that reads only other records, such as `parent.closed`, is a lock on this one.
    const isWatchable = reads.every((read) => read.length > 0) && (fields.length > 0 || reads.some(isOwn));
    return isWatchable && expressions.every(({ fault }) => !fault)
      ? [...fields, ...reads.map(([name = '']) => name)]
      : undefined;
  }

  private addValidation(validation: JsonObject): void {
    const withBranches = (rule: unknown): JsonObject[] =>
      isObject(rule) ? [rule, ...withBranches(rule.then), ...withBranches(rule.otherwise)] : [];
    const events = Array.isArray(validation.events) ? validation.events : BOTH;
    const notRun = ruleNotRun(this.object, { validation }, this.functions);
    if (notRun) {
      const rule = nameAt(validation, 'name');
      const failure = ruleFailed(
        notRun.fields[0] ?? '',
        `The rule ${quote(rule ?? '')}`,
        new NotComputed(notRun.reason),
      );
      const isError = (validation.severity ?? 'error') === 'error';
      this.rules.push({
        events,
        watches: this.reading([], notRun.fields) ?? [],
        judge: () => ({ ...failure, rule, isError }),
      });
      return;
    }
    const parts = withBranches(validation);
    const written = parts.flatMap(({ condition, when }) => [condition, when]);
    const watches = this.reading(
      written,
      parts.flatMap((part) => nameAt(part, 'field') ?? []),
    );
    // A condition that holds only for updates is a lock, such as "a closed record cannot be edited".
    const isLock = !events.includes('insert') && written.some(Boolean);
    this.rules.push({
      events,
      watches: isLock ? undefined : watches,
      judge: (write) => violationOf(write, validation),
    });
  }

  private addField(name: string, { type, readonly, readonlyWhen, requiredWhen }: Field): void {
    const refusal = (
      code: string,
      says: string,
      verdict: ReturnType<typeof holds>,
      key = '',
    ): Violation | undefined => {
      if (verdict instanceof NotComputed)
        return { ...ruleFailed(name, `"${key}" of ${quote(name)}`, verdict), isError: true };
      return verdict ? { field: name, code, message: `${quote(name)} ${says}.`, isError: true } : undefined;
    };
    const [readonlyNotRun, requiredNotRun] = [readonlyWhen, requiredWhen].map(
      (condition) => condition !== undefined && ruleNotRun(this.object, { condition }, this.functions),
    );
    const answer = (write: Write, condition: unknown, notRun: typeof requiredNotRun): ReturnType<typeof holds> =>
      notRun ? new NotComputed(notRun.reason) : holds(write, condition);
    const valueIn = ({ record }: Write): unknown => own(record.values, name);
    if (readonly === true || readonlyWhen !== undefined) {
      this.reading([readonlyWhen], []);
      const judge = (write: Write): Violation | undefined =>
        refusal(
          'readonly',
          'is read-only',
          readonly === true || answer(write, readonlyWhen, readonlyNotRun),
          'readonlyWhen',
        );
      this.rules.push({ events: ['update'], watches: [name], judge });
    }
    if (requiredWhen !== undefined && type !== 'autonumber') {
      const judge = (write: Write): Violation | undefined =>
        refusal(
          'required',
          'is required',
          isBlank(valueIn(write)) && answer(write, requiredWhen, requiredNotRun),
          'requiredWhen',
        );
      const watches = requiredNotRun
        ? this.reading([], [name, ...requiredNotRun.fields])
        : this.reading([requiredWhen], [name]);
      this.rules.push({ events: BOTH, watches, judge });
    }
    if (type === 'email' || type === 'url') {
      const judge = (write: Write): Violation | undefined => {
        const value = valueIn(write);
        const flaw = isBlank(value) ? undefined : addressFlaw(type, textOfValue(value));
        return flaw && refusal(flaw.code, flaw.message, true);
      };
      this.rules.push({ events: BOTH, watches: [name], judge });
    }
  }
}

const known = new WeakMap<ObjectBody, RecordRules>();
