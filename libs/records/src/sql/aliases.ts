import { sql } from 'kysely';
import type { Column, Table } from '../columns/table';
import { valuesOf } from './dialects';

const known = new WeakMap<Table, Map<string, Table>>();

/** A table whose columns are written with an alias, so that it can stand beside others. */
export function aliased(table: Table, alias: string): Table {
  const byAlias = known.get(table) ?? new Map<string, Table>();
  const result = byAlias.get(alias) ?? {
    ...table,
    alias,
    columns: new Map([...table.columns].map(([name, column]) => [name, qualified(table, column, alias)])),
    unboundOwner: table.unboundOwner && qualified(table, table.unboundOwner, alias),
  };
  known.set(table, byAlias.set(alias, result));
  return result;
}

export function qualified(table: Table, column: Column, alias: string): Column {
  const { parts, packedAs, isAbsent, physical, storage } = column;
  if (parts) return { ...column, parts: parts.map((part) => qualified(table, part, alias)) };
  if (isAbsent) return column;
  if (packedAs === undefined || !table.pack) return { ...column, id: sql.id(alias, physical) };
  const [sqlType] = table.dialect.columnTypes[storage];
  return { ...column, id: valuesOf(table).unpack(sql.id(alias, table.pack.physical), packedAs, sqlType) };
}
