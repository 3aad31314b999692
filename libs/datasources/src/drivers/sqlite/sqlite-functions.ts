import type Database from 'better-sqlite3';
import { LRUCache } from 'lru-cache';
import {
  ARITHMETIC,
  compareNumbers,
  doubleOf,
  foldCase,
  NUMBER_FUNCTIONS,
  numberIn,
  type Numeric,
  rounded,
  Sum,
} from '@metaledger/json';
import type { Cells } from '../connection';
import { canonicalJson, isoTimeOf, jsonOf, sortableTime } from '../stored-values';
import { alphabeticalKey } from './alphabetical';
import { localDay, localTime } from './local-times';

/** An integer that a double cannot hold becomes a string, and a blob becomes base64. */
export function cellOf(value: unknown): Cells[number] {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value === 'number') return Number.isFinite(value) ? value : String(value);
  return typeof value === 'string' || value === null ? value : (value as Buffer).toString('base64');
}

/** In SQL, a decimal that no double holds is a text. Whatever else is no number counts as null. */
function numberOf(value: unknown): Numeric | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : undefined;
  return typeof value === 'string' || typeof value === 'bigint' ? numberIn(String(value)) : undefined;
}

function stored(value: Numeric | undefined): number | string | null {
  if (value === undefined || !Number.isFinite(doubleOf(value))) return null;
  return typeof value === 'number' ? value : value.text;
}

const CALCULATIONS: Record<string, (left: Numeric, right: Numeric) => Numeric> = {
  ...ARITHMETIC,
  ...NUMBER_FUNCTIONS,
  round: (value, decimals) => rounded(value, doubleOf(decimals)),
  compare: compareNumbers,
  double: doubleOf,
  exact: (value) => value,
};

const extreme =
  (sign: number) =>
  (best: Numeric | undefined, next: unknown): Numeric | undefined => {
    const value = numberOf(next);
    return value !== undefined && (best === undefined || compareNumbers(value, best) === sign) ? value : best;
  };

const OPTIONS = { deterministic: true, safeIntegers: true };

/** With these, filters, sorts and sums see values just as reads and formulas do. */
export function addFunctions(database: Database.Database): void {
  const add = (name: string, run: (...values: unknown[]) => unknown): unknown =>
    database.function(`metaledger_${name}`, { ...OPTIONS, varargs: true }, run);
  const ofText = (name: string, run: (text: string) => unknown): unknown =>
    add(name, (value) => (value === null ? null : run(String(cellOf(value)))));
  const sets = new LRUCache<string, Set<string>>({
    max: 8,
    memoMethod: (list) => new Set(JSON.parse(list) as string[]),
  });

  add('time', (value) => sortableTime(cellOf(value)));
  add('milliseconds', (value) => Date.parse(isoTimeOf(cellOf(value)) ?? ''));
  add('iso', (value) => (value === null ? null : new Date(Number(value)).toJSON()));
  add('local_time', (time, zone) => (time === null ? null : localTime(Number(time), String(zone))));
  add('local_day', (time, zone) => (typeof time === 'string' ? localDay(time, String(zone)) : null));
  add('total', (units, rest) => {
    const [small, other] = [numberOf(units), numberOf(rest)];
    return stored(small === undefined ? other : ARITHMETIC['+'](ARITHMETIC['/'](small, 1e4), other ?? 0));
  });
  add('json', (value) => canonicalJson(jsonOf(cellOf(value))));
  add('has', (value, wanted) => {
    const [list, set] = [jsonOf(cellOf(value)), sets.memo(String(wanted))];
    return Number(Array.isArray(list) && list.some((member) => set.has(canonicalJson(member))));
  });
  ofText('fold', foldCase);
  ofText('lower', (text) => text.toLowerCase());
  ofText('alphabetical', alphabeticalKey);
  add('calculate', (name, first, second = 0) => {
    const [left, right] = [numberOf(first), numberOf(second)];
    return left === undefined || right === undefined ? null : stored(CALCULATIONS[String(name)]?.(left, right));
  });
  add('least', (...values) => stored(values.reduce(extreme(-1), undefined)));
  add('greatest', (...values) => stored(values.reduce(extreme(1), undefined)));

  const total = <State>(
    name: string,
    start: () => State,
    step: (state: State, next: unknown) => State,
    result: (state: State) => Numeric | undefined,
  ): unknown =>
    database.aggregate<State>(`metaledger_${name}`, {
      ...OPTIONS,
      start,
      step: (state, next) => step(state, next),
      result: (state) => stored(result(state)),
    });
  total<Numeric | undefined>(
    'min',
    () => undefined,
    extreme(-1),
    (best) => best,
  );
  total<Numeric | undefined>(
    'max',
    () => undefined,
    extreme(1),
    (best) => best,
  );
  total(
    'sum',
    () => new Sum(),
    (sum, next) => {
      const value = numberOf(next);
      return value === undefined ? sum : sum.add(value);
    },
    (sum) => (sum.count > 0 ? sum.total : undefined),
  );
}
