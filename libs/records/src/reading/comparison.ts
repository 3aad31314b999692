import { type RawBuilder, sql } from 'kysely';
import { quote } from '@metaledger/catalog';
import { DataError } from '@metaledger/common';
import { encode, instantOf, isWithinYears } from '../tables/codec';
import { type Column, isUntypedText, type Table } from '../tables/table';

export type Condition = RawBuilder<boolean>;
export type Operator = '=' | '>' | '>=' | '<' | '<=';

const DAY_MS = 86_400_000;

export const allOf = (terms: readonly Condition[]): Condition =>
  terms.length > 0 ? sql`(${sql.join(terms, sql` and `)})` : sql`(1 = 1)`;
export const anyOf = (terms: readonly Condition[]): Condition =>
  terms.length > 0 ? sql`(${sql.join(terms, sql` or `)})` : sql`(1 = 0)`;

/** Compares a column with a checked value, as reads show the two. */
export function comparison(table: Table, column: Column, operator: Operator, value: unknown): Condition {
  const { id, storage, field } = column;
  const against = (left: RawBuilder<unknown>, sign: Operator, right: unknown): Condition =>
    sql`${left} ${sql.raw(sign)} ${right}`;
  if (storage === 'json') return against(sql`cast(${id} as text)`, operator, JSON.stringify(value));
  // An integer column would refuse a fraction as a parameter.
  if (storage === 'number' && !table.managed && !isInt32(value))
    return against(id, operator, sql`cast(${value} as numeric)`);
  if (storage !== 'moment') return against(asShown(table, column), operator, encode(table, column, value));

  const instant = table.managed ? id : table.dialect.instant(id);
  const at = instantOf(String(value));
  if (!isWithinYears(at))
    throw new DataError('INVALID_FILTER', `A time for ${quote(column.name)} must lie in the years 1 to 9999, in UTC.`);
  if (field.type !== 'date') return against(instant, operator, at.toISOString());
  // A date's column may hold times of day: it may be external, or the field may have been a datetime.
  const start = Math.floor(at.getTime() / DAY_MS) * DAY_MS;
  const [first, last] = [start, start + DAY_MS - 1].map((ms) => new Date(ms).toISOString());
  if (operator === '=') return allOf([against(instant, '>=', first), against(instant, '<=', last)]);
  return against(instant, operator, operator === '>=' || operator === '<' ? first : last);
}

export function membership(table: Table, column: Column, values: readonly unknown[]): Condition {
  if (values.length === 0 || column.storage === 'moment')
    return anyOf(values.map((value) => comparison(table, column, '=', value)));
  return sql`${asShown(table, column)} in (${sql.join(values.map((value) => encode(table, column, value)))})`;
}

const asShown = (table: Table, column: Column): RawBuilder<unknown> =>
  isUntypedText(table, column) ? sql`cast(${column.id} as text)` : column.id;

const isInt32 = (value: unknown): boolean => Number.isInteger(value) && Math.abs(Number(value)) < 2 ** 31;
