import { sql } from 'kysely';
import { columnKeyOf } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import type { Sql, Storage } from '@metaledger/datasources';
import { own, quote } from '@metaledger/json';
import { type Field, isLookup, OWNER } from '@metaledger/model';
import { withSystemFields } from '../columns/given-values';
import { keyValue } from '../columns/record-ids';
import { type Column, storageOf, type Table } from '../columns/table';
import { membership, valuesOf } from '../sql/comparison';
import { anyOf } from '../sql/conditions';
import type { PlacedObject } from './placements';

type Part = NonNullable<PlacedObject['part']>;

/** What one organization sees of a table: some of its rows, with its own fields beside the columns. */
export function partOf(table: Table, placed: PlacedObject, part: Part): Table {
  const { object, placement } = placed;
  const rows = rowsSeen(table, part);
  const { pack } = table;
  if (!pack) return { ...table, rows };
  const columns = new Map<string, Column>();
  for (const [name, field] of Object.entries(withSystemFields(object))) {
    const storage = storageOf(field);
    const column = table.columns.get(name);
    if (column) columns.set(name, field.allowOwnOptions ? { ...column, field } : column);
    else if (storage) columns.set(name, packedColumn(table, pack, placed, name, field, storage));
  }
  const lacksPack = pack.isAbsent && columns.size > table.columns.size;
  const notWritable = lacksPack ? unavailable(`The table lacks the column "${pack.physical}".`) : table.notWritable;
  return { ...table, object, placement, columns, rows, notWritable };
}

/** A row that belongs to one organization is never shown to another, whatever its object says now. */
function rowsSeen(table: Table, { rowsOf, tenancy }: Part): Table['rows'] {
  switch (tenancy) {
    case 'divided':
      return { condition: belongsTo(table, rowsOf), organizationId: rowsOf };
    case 'shared':
      return ownerColumnOf(table) && { condition: anyOf([belongsTo(table, undefined), belongsTo(table, rowsOf)]) };
    case 'unstated':
      return { condition: anyOf([]) };
  }
}

const ownerColumnOf = ({ columns, unboundOwner }: Table): Column | undefined => columns.get(OWNER) ?? unboundOwner;

/** Picks the rows of one organization, or those of none. */
export function belongsTo(table: Table, organizationId: string | undefined): Sql {
  const column = table.isDivided ? table.columns.get(OWNER) : ownerColumnOf(table);
  if (column?.storage !== 'text' && (table.managed || column?.storage !== 'number'))
    throw unavailable(`The object ${quote(table.object.name)} needs a text field "${OWNER}" to say whose each row is.`);
  if (organizationId === undefined) return sql`coalesce(cast(${column.id} as text), '') = ''`;
  const matches = membership(table, column, keyValue(table, column, organizationId));
  if (table.managed) return matches;
  // An external column may take two ids for one, such as 7 and 007, or north and NORTH.
  const bytewise = sql.raw(table.dialect.name === 'postgres' ? '"C"' : 'binary');
  return sql`${matches} and cast(${column.id} as text) collate ${bytewise} = ${organizationId}`;
}

/** As with columns, a field of another kind, or a lookup to another object, keeps its values apart. */
function packedColumn(
  table: Table,
  pack: Column,
  { placement }: PlacedObject,
  name: string,
  field: Field,
  storage: Storage,
): Column {
  const target = isLookup(field) ? `>${own(placement.targets, field.reference) ?? field.reference}` : '';
  const packedAs = `${columnKeyOf(placement, name)}:${storage}${target}`;
  const [sqlType, shape] = table.dialect.columnTypes[storage];
  const id = valuesOf(table).unpack(pack.id, packedAs, sqlType);
  return {
    name,
    field,
    storage,
    shape,
    id,
    physical: `${pack.physical}.${packedAs}`,
    packedAs,
    isAbsent: pack.isAbsent,
  };
}
