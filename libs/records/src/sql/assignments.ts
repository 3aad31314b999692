import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import type { Column, Table } from '../columns/table';
import { valuesOf } from './dialects';

/** The columns and values that store some encoded values of fields. An organization's fields all go into one column. */
export function storing(table: Table, encoded: readonly [Column, unknown][], isNew: boolean): [Sql, unknown][] {
  const plain = encoded.flatMap(([{ id, packedAs }, value]): [Sql, unknown][] => (packedAs ? [] : [[id, value]]));
  if (!table.pack || plain.length === encoded.length) return plain;
  const packed = encoded.flatMap(([{ packedAs }, value]): [string, unknown][] => (packedAs ? [[packedAs, value]] : []));
  return [
    ...plain,
    [table.pack.id, valuesOf(table).pack(isNew ? sql`null` : table.pack.id, Object.fromEntries(packed))],
  ];
}

export const assigning = (table: Table, encoded: readonly [Column, unknown][]): Sql =>
  sql.join(storing(table, encoded, false).map(([column, value]) => sql`${column} = ${value}`));
