import { DataError, fieldError } from '@metaledger/databases';
import {
  asText,
  evaluate,
  expressionOf,
  isDuration,
  memberOf,
  NotComputed,
  type PathTerm,
  termsIn,
} from '@metaledger/expressions';
import {
  digitsOf,
  doubleOf,
  isNumber,
  isObject,
  type JsonObject,
  type Numeric,
  parseExact,
  printExact,
  quote,
} from '@metaledger/json';
import {
  type Field,
  fieldOf,
  isConcealed,
  type ObjectBody,
  Refusal,
  type SeedBody,
  seedShape,
  valueKindOf,
} from '@metaledger/model';
import type { Row } from '../columns/table';
import { newRun, toScale } from '../computing/record-view';

export type Seed = SeedBody & { name: string };

export function parseSeed(name: string, body: JsonObject): Seed {
  const { data, error } = seedShape.safeParse(body);
  if (!error) return { ...data, name };
  const { path = [], message } = error.issues[0] ?? {};
  throw new Refusal('INVALID_METADATA', `The seed ${quote(name)} cannot be loaded. At ${path.join('.')}: ${message}.`);
}

export const keyFieldsOf = ({ externalId = 'name' }: Seed): string[] => [externalId].flat();

/** One record of a seed, with its expressions worked out. */
export interface SeedRow {
  seed: Seed;
  index: number;
  object: ObjectBody;
  values: Row;
  /** The fields that would differ at each run, so that only a new record gets them. */
  once: Set<string>;
  /** The fields by which its record is found again. */
  key: string[];
}

const READS_CLOCK = ['now', 'today', 'daysFromNow', 'daysAgo'];

export function rowOf(
  seed: Seed,
  index: number,
  object: ObjectBody,
  host: { now: Date; variables: JsonObject },
): SeedRow {
  const once = new Set<string>();
  const entries = Object.entries(seed.records[index] ?? {}).map(([name, value]): [string, unknown] => {
    const field = fieldOf(object, name) ?? { type: 'json' };
    if (isConcealed(field) || name === 'updated_at' || name === 'updated_by') once.add(name);
    if (!isObject(value) || typeof value.dialect !== 'string' || typeof value.source !== 'string') return [name, value];
    const expression = expressionOf(value);
    const failed = (reason: string): DataError =>
      fieldError('VALIDATION_FAILED', [
        { field: name, code: 'invalid_expression', message: `${quote(name)} cannot be worked out. ${reason}.` },
      ]);
    if (!expression) throw failed('Only CEL is run here');
    const read = ({ names }: PathTerm): unknown =>
      Object.hasOwn(host.variables, names[0] ?? '')
        ? names.reduce(memberOf, host.variables)
        : new NotComputed(`There is no ${names.join('.')}`);
    const result = evaluate(expression, { ...newRun(host.now), read });
    if (result instanceof NotComputed) throw failed(result.reason);
    const terms = expression.term ? termsIn(expression.term) : [];
    if (terms.some((term) => term.kind === 'path' || (term.kind === 'function' && READS_CLOCK.includes(term.name))))
      once.add(name);
    return [name, asValueOf(field, result)];
  });
  return { seed, index, object, values: Object.fromEntries(entries), once, key: keyFieldsOf(seed) };
}

function asValueOf(field: Field, result: unknown): unknown {
  const kind = valueKindOf(field);
  if (result instanceof Date)
    return kind === 'date'
      ? result.toISOString().slice(0, 10)
      : kind === 'datetime'
        ? result.toISOString()
        : asText(result);
  if (!isNumber(result)) return isDuration(result) ? asText(result) : parseExact(printExact(result));
  // As in a formula, a quotient is rounded to what the field holds.
  const number = toScale(result, field) as Numeric;
  return digitsOf(number).decimals > (field.scale ?? 6) ? doubleOf(number) : number;
}

/** Has a refusal say which record of which seed it is about. */
export function inSeed(error: unknown, seed: Seed, index: number): unknown {
  if (!(error instanceof DataError) || error.code === 'DATASOURCE_UNAVAILABLE') return error;
  const message = `Record ${index + 1} of the seed ${quote(seed.name)} was refused. ${error.message}`;
  return Object.assign(
    new DataError(
      error.code,
      message,
      error.fields?.map((flaw) => ({ ...flaw, index })),
    ),
    { index },
  );
}
