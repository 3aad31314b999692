import { sql } from 'kysely';
import { OWNER_COLUMN } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import {
  type Connection,
  type Db,
  fieldTypeFor,
  keyOf,
  type RemoteColumn,
  remoteColumnOf,
  remoteTableOf,
} from '@metaledger/datasources';
import { own, quote } from '@metaledger/json';
import { type DatasourceBody, type Field, isConcealed, OWNER, SYSTEM_FIELDS } from '@metaledger/model';
import { type Column, storageOf, type Table } from '../columns/table';
import type { PlacedObject } from './placements';

function columnOf(name: string, remote: RemoteColumn, field: Field = { type: fieldTypeFor(remote) }): Column {
  const { name: physical, shape, isArray, generated, hasDefault, trigger } = remote;
  return {
    name,
    field,
    storage: storageOf(field) ?? 'text',
    physical,
    id: sql.id(physical),
    shape,
    isArray,
    generated,
    hasDefault,
    trigger,
  };
}

/** Finds the columns of an external table. It never changes the table. */
export async function bindExternalTable(
  db: Db,
  connection: Connection,
  datasource: DatasourceBody,
  { object, placement, division, formerTargets }: PlacedObject,
): Promise<Table> {
  const remote = await remoteTableOf(db, connection, datasource, object, placement);
  if (!remote) throw unavailable(`It has no table ${quote(object.external?.remoteName ?? object.name)}.`);
  const columnFor = (field: string): RemoteColumn | undefined => remoteColumnOf(object, remote, field, placement);
  const columns = new Map<string, Column>();
  const bind = (name: string, column: RemoteColumn | undefined, field?: Field): void => {
    if (column) columns.set(name, columnOf(name, column, field));
  };

  const concealed = Object.entries(object.fields).map(([name, field]) => isConcealed(field) && columnFor(name));
  const declared = keyOf(remote, columnFor('id'));
  // An id would show what a concealed field hides.
  const key = declared.some((column) => concealed.includes(column)) ? [] : declared;
  const parts = key.map((column) => columnOf('id', column));
  if (parts.length === 1) bind('id', key[0]);
  else if (parts.length > 1)
    columns.set('id', {
      name: 'id',
      field: { type: 'text' },
      storage: 'text',
      shape: 'text',
      physical: '',
      id: sql`null`,
      parts,
    });

  for (const [name, field] of Object.entries(object.fields)) {
    if (!storageOf(field) || columns.has(name)) continue;
    const column = columnFor(name);
    if (!column && (datasource.external?.validation?.onMismatch ?? 'fail') === 'fail')
      throw unavailable(`Its table ${quote(remote.name)} has no column for the field ${quote(name)}.`);
    bind(name, column, field);
  }
  for (const name of SYSTEM_FIELDS) if (!columns.has(name)) bind(name, columnFor(name));

  const ownerName = (own(formerTargets, OWNER_COLUMN) ?? OWNER).toLowerCase();
  const owner = columns.has(OWNER) ? undefined : remote.columns.find(({ name }) => name.toLowerCase() === ownerName);
  const [schema, { dialect }] = [remote.schema ?? connection.schema, connection];
  const hasUniqueId =
    key.length > 0 && key.length === remote.columns.filter(({ keyPosition }) => keyPosition > 0).length;
  return {
    object,
    placement,
    managed: false,
    dialect,
    schema,
    id: sql.id(schema, remote.name),
    columns,
    hasUniqueId,
    isVirtual: remote.isView,
    isDivided: division !== undefined,
    unboundOwner: owner && columnOf(OWNER, owner),
  };
}
