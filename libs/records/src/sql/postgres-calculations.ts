import { sql } from 'kysely';
import { isNumeric, type Sql } from '@metaledger/datasources';
import { DAY_MS } from '@metaledger/expressions';
import { fixedOffsetOf } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { type CalculationSql, call, COMMON_OPERATIONS, filtered } from './conditions';
import { inUnicode, postgresValues } from './postgres-values';

const SPACE = '[\\s\\u00a0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff]+';

const infix =
  (operator: string) =>
  (left: Sql, right: Sql): Sql =>
    sql`(${left} ${sql.raw(operator)} ${right})`;
const named =
  (name: string) =>
  (...operands: Sql[]): Sql =>
    call(name, ...operands);

export const postgresCalculations: CalculationSql = {
  constant: (type, value) =>
    typeof value === 'boolean'
      ? sql.lit(value)
      : sql`${textOfValue(value)}::${sql.raw(type === 'text' ? 'text' : 'numeric')}`,

  operand(_table, { id, shape }, type) {
    if (type === 'text') return postgresValues.text(id);
    if (type === 'boolean') return isNumeric(shape) ? sql`(${id} <> 0)` : sql`(${id})::boolean`;
    // A cast straight from a double keeps only 15 digits.
    if (type === 'number') return shape === 'float' ? sql`(${id})::text::numeric` : sql`(${id})::numeric`;
    const time = sql`(${id})::timestamptz`;
    return sql`floor(extract(epoch from ${type === 'day' ? sql`date_trunc('day', ${time})` : time})::numeric * 1000)`;
  },

  operations: {
    ...COMMON_OPERATIONS,
    '+': infix('+'),
    '-': infix('-'),
    '*': infix('*'),
    // A quotient has as many decimals as its dividend.
    '/': (left, right) => sql`(round(${left}, 80) / nullif(${right}, 0))`,
    '>': infix('>'),
    '>=': infix('>='),
    '<': infix('<'),
    '<=': infix('<='),
    same: infix('is not distinct from'),
    abs: named('abs'),
    floor: named('floor'),
    ceil: named('ceil'),
    trunc: named('trunc'),
    least: named('least'),
    greatest: named('greatest'),
    round: (value, decimals) => sql`round(${value}, ${decimals}::int)`,
    day: (time) => sql`(floor(round(${time}, 20) / ${sql.lit(DAY_MS)}) * ${sql.lit(DAY_MS)})`,
    localTime: (time, zone) =>
      sql`floor(extract(epoch from to_timestamp(${time} / 1000) at time zone ${zone})::numeric * 1000)`,
    trim: (text) => sql`regexp_replace(${text}, ${`^${SPACE}|${SPACE}$`}, '', 'g')`,
    lowercase: (text) => postgresValues.text(sql`lower(${inUnicode(text)})`),
  },

  total: (name, numbers, where) => filtered(call(name, numbers), where),
  period(_table, { id }, { unit, zone, later }) {
    // PostgreSQL would read the sign of an offset the other way round.
    const minutes = fixedOffsetOf(zone);
    const time = sql`(${id})::timestamptz`;
    const inZone = minutes === undefined ? sql`${zone}` : sql`make_interval(mins => ${sql.lit(minutes)})`;
    const local = minutes === 0 ? sql`(${id})::timestamp` : sql`(${time} at time zone ${inZone})`;
    const moved = later ? sql`${local} + interval ${sql.lit(`${later.count} ${later.unit}s`)}` : local;
    return sql`(case when isfinite(${time}) then date_trunc(${sql.lit(unit)}, ${moved})::date - date '1970-01-01' end)`;
  },
  settle: (number) => sql`round(${number}, 40)`,

  held(result, type) {
    if (type === 'number') return sql`(${result})::float8`;
    if (type === 'text') return postgresValues.text(result);
    return type === 'boolean' ? sql`(${result})::boolean` : sql`to_timestamp((${result}) / 1000)`;
  },
};
