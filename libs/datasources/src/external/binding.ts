import { columnKeyOf, type Placement } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import { own, quote } from '@metaledger/json';
import {
  type DatasourceBody,
  firstNameOf,
  isReservedSchema,
  isReservedTable,
  type ObjectBody,
} from '@metaledger/model';
import type { Connection, Db, RemoteColumn, RemoteTable } from '../drivers/connection';

/** The schemas that a datasource's objects may read. */
export function schemasOf(connection: Connection, { external }: DatasourceBody): string[] {
  return (external?.allowedSchemas?.length ? external.allowedSchemas : [connection.schema]).filter(
    (schema) => !isReservedSchema(schema),
  );
}

export async function remoteTables(
  db: Db,
  { dialect }: Connection,
  schemas: readonly string[],
  only?: string,
): Promise<RemoteTable[]> {
  const tables = await dialect.tables(db, schemas, only === undefined ? undefined : [only]);
  return tables.filter(({ name }) => !isReservedTable(name));
}

const schemaOf = (connection: Connection, object: ObjectBody): string =>
  object.external?.remoteSchema ?? connection.schema;

export function allowsSchemaOf(connection: Connection, datasource: DatasourceBody, object: ObjectBody): boolean {
  const [schema, allowed] = [schemaOf(connection, object), datasource.external?.allowedSchemas ?? []];
  return !isReservedSchema(schema) && (allowed.length === 0 || allowed.includes(schema));
}

/** Without a `remoteName`, a renamed object keeps the table of its first name, if there is one. */
export async function remoteTableOf(
  db: Db,
  connection: Connection,
  datasource: DatasourceBody,
  object: ObjectBody,
  placement: Placement,
): Promise<RemoteTable | undefined> {
  const schema = schemaOf(connection, object);
  if (!allowsSchemaOf(connection, datasource, object))
    throw unavailable(`The schema ${quote(schema)} is not among its "allowedSchemas".`);
  const named = async (name: string): Promise<RemoteTable | undefined> =>
    (await remoteTables(db, connection, [schema], name))[0];
  const { remoteName } = object.external ?? {};
  const first = remoteName ?? firstNameOf(placement.table);
  return (await named(first)) ?? (first === (remoteName ?? object.name) ? undefined : named(object.name));
}

export const columnMappedTo = ({ external }: ObjectBody, field: string): string | undefined =>
  Object.entries(external?.columnMap ?? {}).find(([, name]) => name === field)?.[0];

/** `columnMap` maps a remote column to its field. A map written the other way round is understood too. Without one, a renamed field keeps the column of its first name. */
export function remoteColumnOf(
  object: ObjectBody,
  { columns }: RemoteTable,
  field: string,
  placement: Placement,
): RemoteColumn | undefined {
  const { external } = object;
  const mapped = columnMappedTo(object, field);
  const usable = columns.filter(({ name }) => !external?.ignoreColumns?.includes(name));
  const named = (name: string | undefined): RemoteColumn | undefined => usable.find((column) => column.name === name);
  const inAnyCase = (name: string): RemoteColumn | undefined =>
    named(name) ?? usable.find((column) => column.name.toLowerCase() === name);
  if (mapped !== undefined) return inAnyCase(mapped);
  return (
    named(own(external?.columnMap, field)) ?? inAnyCase(firstNameOf(columnKeyOf(placement, field))) ?? inAnyCase(field)
  );
}

/** The columns that tell one row from another: the primary key, or else a column `id`. */
export function keyOf(table: RemoteTable, id: RemoteColumn | undefined): RemoteColumn[] {
  const key = table.columns
    .filter(({ keyPosition }) => keyPosition > 0)
    .sort((left, right) => left.keyPosition - right.keyPosition);
  // A partitioned table must add other columns to its key, though the database gives each row an id of its own.
  return id && (key.length === 0 || (key.includes(id) && id.hasDefault)) ? [id] : key;
}

/** The other schemas that have tables, which `allowedSchemas` would open. */
export async function otherSchemas(db: Db, connection: Connection, allowed: readonly string[]): Promise<string[]> {
  const names = await connection.dialect.schemasWithTables(db);
  return names.filter((name) => !allowed.includes(name) && !isReservedSchema(name));
}
