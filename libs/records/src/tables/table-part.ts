import { columnKeyOf } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import type { Storage } from '@metaledger/datasources';
import { own } from '@metaledger/json';
import { type Field, isLookup } from '@metaledger/model';
import { withSystemFields } from '../columns/given-values';
import { type Column, storageOf, type Table } from '../columns/table';
import { valuesOf } from '../sql/dialects';
import type { PlacedObject } from './placements';

type Part = NonNullable<PlacedObject['part']>;

/** What one organization sees of a table: some of its rows, with its own fields beside the columns. */
export function partOf(table: Table, placed: PlacedObject, part: Part): Table {
  const { object, placement } = placed;
  const scope = { organizationId: part.rowsOf, tenancy: part.tenancy };
  const { pack } = table;
  if (!pack) return { ...table, scope };
  const columns = new Map<string, Column>();
  for (const [name, field] of Object.entries(withSystemFields(object))) {
    const storage = storageOf(field);
    const column = table.columns.get(name);
    if (column) columns.set(name, field.allowOwnOptions ? { ...column, field } : column);
    else if (storage) columns.set(name, packedColumn(table, pack, placed, name, field, storage));
  }
  const lacksPack = pack.isAbsent && columns.size > table.columns.size;
  const notWritable = lacksPack ? unavailable(`The table lacks the column "${pack.physical}".`) : table.notWritable;
  return { ...table, object, placement, columns, scope, notWritable };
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
