import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import { DAY_MS } from '@metaledger/expressions';
import { Digits } from '@metaledger/json';
import type { Comparison, Granularity } from '@metaledger/model';
import { allOf, type CalculationSql, call, COMMON_OPERATIONS, filtered } from './conditions';
import { sqliteValues } from './sqlite-values';

/** What JavaScript's `trim` takes away. */
const SPACES =
  '\t\n\v\f\r \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff';

/** SQLite counts in doubles, so it is given the functions that formulas use. */
const calculate =
  (name: string) =>
  (...operands: Sql[]): Sql =>
    call('metaledger_calculate', sql.lit(name), ...operands);
const comparing =
  (operator: Comparison) =>
  (left: Sql, right: Sql): Sql =>
    sql`(${calculate('compare')(left, right)} ${sql.raw(operator)} 0)`;

const DAY = sql.lit(DAY_MS);
const dayOf = (time: Sql): Sql => calculate('*')(calculate('floor')(calculate('/')(time, DAY)), DAY);

/** Each is given a text that starts with a date. */
const FIRST_DAYS: Record<Granularity, (time: Sql) => Sql> = {
  day: (time) => sql`substr(${time}, 1, 10)`,
  week: (time) => sql`date(substr(${time}, 1, 10), '-6 days', 'weekday 1')`,
  month: (time) => sql`(substr(${time}, 1, 8) || '01')`,
  quarter: (time) =>
    sql`(substr(${time}, 1, 5) || substr('010101040404070707101010', substr(${time}, 6, 2) * 2 - 1, 2) || '-01')`,
  year: (time) => sql`(substr(${time}, 1, 5) || '01-01')`,
};

export const sqliteCalculations: CalculationSql = {
  constant: (_type, value) =>
    typeof value === 'boolean' ? sql.lit(value) : sql`${value instanceof Digits ? value.text : value}`,

  operand({ managed }, { id }, type) {
    if (type === 'text') return sqliteValues.text(id);
    if (type === 'boolean') return sql`(${id})`;
    // A column's affinity would round a long decimal that it is compared with.
    if (type === 'number') return managed ? sql`(+${id})` : calculate('exact')(id);
    const time = sql`metaledger_milliseconds(${id})`;
    return type === 'day' ? dayOf(time) : time;
  },

  operations: {
    ...COMMON_OPERATIONS,
    '+': calculate('+'),
    '-': calculate('-'),
    '*': calculate('*'),
    '/': calculate('/'),
    '>': comparing('>'),
    '>=': comparing('>='),
    '<': comparing('<'),
    '<=': comparing('<='),
    same: (left, right) => sql`(${left} is ${right})`,
    abs: calculate('abs'),
    floor: calculate('floor'),
    ceil: calculate('ceil'),
    trunc: calculate('trunc'),
    round: calculate('round'),
    least: (...all) => call('metaledger_least', ...all),
    greatest: (...all) => call('metaledger_greatest', ...all),
    day: dayOf,
    localTime: (time, zone) => call('metaledger_local_time', time, zone),
    trim: (text) => sql`trim(${text}, ${SPACES})`,
    lowercase: (text) => sql`metaledger_lower(${text})`,
  },

  total(name, numbers, where, isPlain) {
    if (name !== 'sum' || !isPlain) return filtered(call(`metaledger_${name}`, numbers), where);
    // Most amounts are whole ten-thousandths, which SQLite adds exactly by itself, and much faster.
    const units = sql`round(${numbers} * 1e4)`;
    const isSmall = sql`(${units} / 1e4 = ${numbers} and ${numbers} between -1e7 and 1e7)`;
    const among = (test: Sql): Sql => (where ? allOf([where, test]) : test);
    const small = filtered(sql`sum(cast(${units} as integer))`, among(isSmall));
    return call('metaledger_total', small, filtered(call('metaledger_sum', numbers), among(sql`not ${isSmall}`)));
  },
  period(table, column, { unit, zone, later }) {
    const time = sqliteValues.key(table, column);
    const local = zone === 'UTC' ? time : call('metaledger_local_day', time, sql`${zone}`);
    const step = later && sql.lit(`${later.count} ${later.unit}s`);
    return FIRST_DAYS[unit](step ? sql`date(substr(${local}, 1, 10), ${step}, 'floor')` : local);
  },
  settle: (number) => number,

  held(result, type) {
    if (type === 'number') return calculate('double')(result);
    return type === 'text' || type === 'boolean' ? result : sql`metaledger_iso(${result})`;
  },
};
