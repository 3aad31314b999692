import { sql } from 'kysely';
import { type DatasourceBody, type Field, type ObjectBody, quote, SYSTEM_FIELDS } from '@metaledger/catalog';
import { unavailable } from '@metaledger/common';
import { fieldTypeFor, remoteColumnOf, remoteTableOf } from '@metaledger/datasources';
import type { Connection, RemoteColumn } from '@metaledger/datasources';
import { type Column, storageOf, type Table, tableId } from './table';

/** Finds the columns of an external table. It never changes the table. */
export async function bindExternalTable(
  connection: Connection,
  datasource: DatasourceBody,
  object: ObjectBody,
): Promise<Table> {
  const remote = await remoteTableOf(connection, datasource, object);
  if (!remote) throw unavailable(`It has no table ${quote(object.external?.remoteName ?? object.name)}.`);
  const columns = new Map<string, Column>();
  const bind = (name: string, column: RemoteColumn | undefined, field?: Field): void => {
    if (!column) return;
    const held = field ?? { type: fieldTypeFor(column.sqlType) };
    columns.set(name, {
      name,
      field: held,
      storage: storageOf(held) ?? 'text',
      physical: column.name,
      id: sql.id(column.name),
      generated: column.generated,
      sqlType: column.sqlType,
    });
  };

  const keys = remote.columns.filter(({ primaryKey }) => primaryKey);
  bind('id', keys.length === 1 ? keys[0] : remoteColumnOf(object, remote, 'id'));
  for (const [name, field] of Object.entries(object.fields)) {
    if (!storageOf(field) || columns.has(name)) continue;
    const column = remoteColumnOf(object, remote, name);
    if (!column && (datasource.external?.validation?.onMismatch ?? 'fail') === 'fail') {
      throw unavailable(`Its table ${quote(remote.name)} has no column for the field ${quote(name)}.`);
    }
    bind(name, column, field);
  }
  for (const name of SYSTEM_FIELDS) if (!columns.has(name)) bind(name, remoteColumnOf(object, remote, name));
  const schema = remote.schema ?? connection.schema;
  return { object, managed: false, dialect: connection.dialect, schema, id: tableId(schema, remote.name), columns };
}
