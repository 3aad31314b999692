import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import { isoTimeOf, type Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { isStorable } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { keyValue, splitId } from '../columns/record-ids';
import type { Column, Table } from '../columns/table';
import { allOf, anyOf, isIn, type Operator } from './conditions';
import { calculationsOf, valuesOf } from './dialects';

/** A date's column may hold times of day: it may be external, or the field may have been a datetime. */
function dayOf({ field }: Column, value: unknown): [first: string, last: string] | undefined {
  const day = field.type === 'date' ? isoTimeOf(value)?.slice(0, 10) : undefined;
  return day === undefined ? undefined : [day, `${day}T23:59:59.999999Z`];
}

/** Compares a column with a checked value, as reads show the two. */
export function comparison(table: Table, column: Column, operator: Operator, value: unknown): Sql {
  if (operator === '=') return membership(table, column, [value]);
  const values = valuesOf(table);
  const bound = dayOf(column, value)?.[operator === '>=' || operator === '<' ? 0 : 1] ?? value;
  return sql`${values.key(table, column)} ${sql.raw(operator)} ${values.operand(table, column, bound)}`;
}

export function membership(table: Table, column: Column, values: readonly unknown[]): Sql {
  if (column.parts) return hasId(table, values.map(textOfValue));
  const isDay = (value: unknown): boolean => dayOf(column, value) !== undefined;
  const days = values
    .filter(isDay)
    .map((day) => allOf([comparison(table, column, '>=', day), comparison(table, column, '<=', day)]));
  const others = days.length === 0 ? values : values.filter((value) => !isDay(value));
  return anyOf(others.length > 0 ? [...days, valuesOf(table).equals(table, column, others)] : days);
}

/** The condition that picks records by their ids. An id that the key cannot hold picks none. */
export function hasId(table: Table, ids: readonly string[]): Sql {
  const key = table.columns.get('id');
  if (!key)
    throw new DataError(
      'RECORD_NOT_FOUND',
      `The table of ${quote(table.object.name)} has no key, so its records have no ids.`,
    );
  const matching = (column: Column, texts: readonly string[]): Sql =>
    membership(
      table,
      column,
      texts.flatMap((text) => keyValue(table, column, text)),
    );
  if (table.managed) return isIn(key.id, ids.filter(isStorable));
  if (!key.parts) return matching(key, ids);
  return anyOf(
    ids.flatMap((id) => {
      const parts = splitId(key, id);
      return parts.length === 0 ? [] : allOf(parts.map(([column, text]) => matching(column, [text])));
    }),
  );
}

/** Whether a lookup, of one record or of several, names one of these ids. */
export const namesAny = (table: Table, column: Column, ids: readonly string[]): Sql =>
  column.storage === 'json' ? valuesOf(table).hasMember(column, ids) : membership(table, column, ids);

/** Whether a column holds a value, as a unique key sees it: an e-mail address is the same in any case. */
export function holdsSame(table: Table, column: Column, value: unknown): Sql {
  if (column.field.type !== 'email' || typeof value !== 'string') return comparison(table, column, '=', value);
  const values = valuesOf(table);
  // An index serves the addresses that have only ASCII, which are nearly all.
  const lower = /^[ -~]*$/.test(value)
    ? values.lowerAscii(column.id)
    : calculationsOf(table).operations.lowercase(values.text(column.id));
  return sql`${lower} = ${value.toLowerCase()}`;
}
