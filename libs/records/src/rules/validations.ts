import type { FieldFlaw } from '@metaledger/databases';
import { jsonOf } from '@metaledger/datasources';
import { asText, compileSchema, expressionOf, NotComputed, typeName } from '@metaledger/expressions';
import { Digits, isObject, type JsonObject, nameAt, own, quote, sameJson } from '@metaledger/json';
import { isComputed, isConcealed, labelOf } from '@metaledger/model';
import { mapLeaves, MASK, textOfValue } from '../columns/codec';
import type { Author } from '../columns/given-values';
import { isBlank, storageOf } from '../columns/table';
import { pathsOf } from '../computing/needs';
import { newRun, type RecordView } from '../computing/record-view';
import { fitsSchema, FORMAT_CHECKS, matchesPattern } from './formats';

/** One write of one record, as its rules see it. */
export interface Write {
  /** The record as it would be. */
  record: RecordView;
  previous?: RecordView;
  /** The fields that the write gives a new value. */
  changed: ReadonlySet<string>;
  now: Date;
  loads?: Author['loads'];
}

/** `code` is `rule_failed` when a rule cannot be evaluated. */
export interface Violation extends FieldFlaw {
  isError: boolean;
}

/** The answer of a condition, if there is one. */
export function holds({ record, previous, now }: Write, written: unknown): boolean | NotComputed | undefined {
  const expression = expressionOf(written);
  const value = expression && record.evaluate(expression, newRun(now), previous);
  if (value === undefined || typeof value === 'boolean' || value instanceof NotComputed) return value;
  return new NotComputed(`It gives ${typeName(value)}, and not true or false`);
}

export const ruleFailed = (field: string, what: string, { reason }: NotComputed): FieldFlaw => ({
  field,
  code: 'rule_failed',
  message: `${what} could not be evaluated. ${reason}.`,
});

/** The code of a violation, or why the rule cannot say. */
type Verdict = string | NotComputed | undefined;

const unless = (fits: boolean | NotComputed, code: string): Verdict => (fits === true ? undefined : fits || code);

function condition(write: Write, rule: JsonObject): Verdict {
  const isViolated = holds(write, rule.condition);
  return isViolated === true ? 'rule_violation' : isViolated || undefined;
}

function valueFor({ record, now }: Write, name: unknown): unknown {
  const field = own(record.object.fields, String(name));
  if (!field || isComputed(field)) return record.read([String(name)], 0, newRun(now));
  // A format may judge a new password, though no expression can read one.
  const value = own(record.values, String(name)) ?? null;
  return isConcealed(field) && value === MASK ? null : value;
}

/** A state that the machine names but gives no way out of is final. From one that it does not know, a record may go anywhere. */
function stateMachine(write: Write, { field, transitions, initialStates }: JsonObject): Verdict {
  const [to, from] = [
    valueFor(write, field),
    write.previous ? valueFor({ ...write, record: write.previous }, field) : null,
  ];
  if (to instanceof NotComputed) return to;
  const isFree = write.loads === 'seed' || (write.loads === 'migration' && isBlank(from));
  if (isFree || sameJson(to, from) || !isObject(transitions)) return undefined;
  const lists = (states: unknown, state: unknown): boolean =>
    Array.isArray(states) && states.some((one) => asText(one) === asText(state));
  if (isBlank(from))
    return isBlank(to) || isBlank(initialStates) || lists(initialStates, to) ? undefined : 'invalid_initial_state';
  const next = own(transitions, asText(from));
  const isKnown =
    next !== undefined || [initialStates, ...Object.values(transitions)].some((states) => lists(states, from));
  return !isKnown || lists(next, to) ? undefined : 'invalid_transition';
}

function format(write: Write, { field, regex, format: name }: JsonObject): Verdict {
  const value = valueFor(write, field);
  if (value instanceof NotComputed || isBlank(value)) return value instanceof NotComputed ? value : undefined;
  if (own(FORMAT_CHECKS, String(name))?.(textOfValue(value)) === false) return 'invalid_format';
  return typeof regex === 'string' ? unless(matchesPattern(regex, textOfValue(value)), 'invalid_format') : undefined;
}

function jsonSchema(write: Write, { field, schema }: JsonObject): Verdict {
  const [value, check] = [valueFor(write, field), compileSchema(schema ?? true)];
  if (value instanceof NotComputed) return value;
  if (value === null || value === '') return undefined;
  if (typeof check !== 'function') return new NotComputed('Its schema cannot be used');
  // A text field holds its JSON as text.
  const isText = storageOf(own(write.record.object.fields, String(field)) ?? { type: 'json' }) === 'text';
  const json = isText && nameAt(schema, 'type') !== 'string' ? jsonOf(value) : value;
  return unless(
    fitsSchema(
      check,
      mapLeaves(json, (leaf) => (leaf instanceof Digits ? Number(leaf.text) : leaf)),
    ),
    'json_schema_violation',
  );
}

const CHECKS: Record<string, (write: Write, rule: JsonObject) => Verdict> = {
  script: condition,
  cross_field: condition,
  state_machine: stateMachine,
  format,
  json_schema: jsonSchema,
};

/** How a write breaks one validation, if it does. A conditional one hands over to its branch. */
export function violationOf(
  write: Write,
  rule: unknown,
  outer?: Omit<Violation, 'code' | 'field'>,
): Violation | undefined {
  if (!isObject(rule) || rule.active === false) return undefined;
  const name = nameAt(rule, 'name') ?? outer?.rule;
  const about = {
    rule: name,
    message: labelOf(rule.message) ?? outer?.message ?? '',
    isError: (outer?.isError ?? true) && (rule.severity ?? 'error') === 'error',
  };
  const branch = rule.type === 'conditional' ? holds(write, rule.when) : undefined;
  if (typeof branch === 'boolean') return violationOf(write, branch ? rule.then : rule.otherwise, about);
  const verdict = branch ?? own(CHECKS, String(rule.type))?.(write, rule);
  if (verdict === undefined) return undefined;
  const read = pathsOf(write.record.object, expressionOf(rule.condition ?? rule.when));
  const field = [rule.field, rule.fields, read[0]].flat().find((one) => typeof one === 'string') ?? '';
  return typeof verdict === 'string'
    ? { ...about, field, code: verdict }
    : { ...about, ...ruleFailed(field, `The rule ${quote(name ?? '')}`, verdict) };
}
