import { sql } from 'kysely';
import { columnKeyOf } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import { type Connection, type Db, type Dialect, ifReadOnly } from '@metaledger/datasources';
import { COLUMN_REGISTRY, isLookup, OWNER, owningFieldOf } from '@metaledger/model';
import { isGlobalKey, type Table, uniqueKeysOf } from '../columns/table';
import { valuesOf } from '../sql/dialects';
import {
  absentColumns,
  COUNTERS,
  digest,
  inspectLayouts,
  isComplete,
  type Layout,
  PACK,
  physicalName,
} from './managed-layout';
import type { PlacedObject } from './placements';

const LONG_TEXT = ['textarea', 'markdown', 'html', 'richtext', 'code', 'signature'];

/**
 * Brings a table up to its object by steps that only add, and returns where each field is. The steps are one
 * transaction under that table's lock, so two nodes may run them at once. A table that cannot be changed is read as it is.
 */
export async function prepareManagedTable(
  connection: Connection,
  managed: PlacedObject,
  mayAlter: boolean,
): Promise<Table> {
  const inspect = async (db: Db): Promise<Layout> => (await inspectLayouts(db, connection, [managed]))[0] as Layout;
  const { layout, isReady } = await connection.run(async (db) => {
    const found = await inspect(db);
    return { layout: found, isReady: isComplete(found) && (await absentIndexes(db, found.table)).length === 0 };
  });
  const name = physicalName(managed.placement.table);
  // A table without its pack still serves every organization that has no fields of its own.
  const absent = absentColumns(layout.table).find(({ storage }) => storage !== 'packed');
  if (isReady || (!mayAlter && !absent)) return layout.table;
  if (!mayAlter)
    throw unavailable(`The table "${name}" lacks the column "${absent?.physical ?? ''}", and "autoMigrate" is off.`);
  try {
    if (!layout.hasRegistry) await connection.transaction('schema', (db) => createRegistry(db, connection));
    return await connection.transaction(`schema ${name}`, async (db) => {
      await addColumns(db, await inspect(db));
      const { table } = await inspect(db);
      for (const index of await absentIndexes(db, table)) await table.dialect.createIndex(db, index);
      return table;
    });
  } catch (error) {
    ifReadOnly(error);
    return absent ? { ...layout.table, notWritable: error as Error } : layout.table;
  }
}

/** An organization's lookups have no columns, so they are listed for the day that one is hidden. */
export async function claimPackedLookups(
  connection: Connection,
  { placement, columns, pack, schema }: Table,
): Promise<void> {
  const packed = [...columns.values()].flatMap(({ packedAs }) => (packedAs?.includes('>') ? packedAs : []));
  if (packed.length === 0 || pack?.isAbsent !== false) return;
  const claims = packed.map(
    (key) => sql`(${sql.join([placement.table, `${PACK}.${key}`, key.slice(key.indexOf(':') + 1), PACK])})`,
  );
  await connection.transaction(undefined, async (db) => {
    if ((await connection.dialect.tables(db, [schema], [COLUMN_REGISTRY])).length > 0)
      await db.rows(
        sql`insert into ${sql.id(schema, COLUMN_REGISTRY)} values ${sql.join(claims)} on conflict do nothing`,
      );
  });
}

async function createRegistry(db: Db, { dialect, schema }: Connection): Promise<void> {
  await dialect.ensureSchema(db, schema);
  await db.rows(sql`create table if not exists ${sql.id(schema, COLUMN_REGISTRY)}
    (object text, field text, storage text, name text not null, primary key (object, field, storage))`);
  await db.rows(sql`create table if not exists ${sql.id(schema, COUNTERS)}
    (object text, field text, last bigint not null, primary key (object, field))`);
}

async function addColumns(db: Db, { table, unclaimed }: Layout): Promise<void> {
  const { dialect, schema, placement } = table;
  const name = physicalName(placement.table);
  const definitions = absentColumns(table).map(({ physical, storage }) => {
    const key =
      physical === 'id' ? sql` not null constraint ${sql.id(`_metaledger_key_${digest(name)}`)} primary key` : sql``;
    return sql`${sql.id(physical)} ${sql.raw(dialect.columnTypes[storage][0])}${key}`;
  });
  if (table.isVirtual) await db.rows(sql`create table ${sql.id(schema, name)} (${sql.join(definitions)})`);
  else if (definitions.length > 0) await dialect.addColumns(db, table.id, definitions);
  const claims = unclaimed.map(({ field, kind, column }) => sql`(${sql.join([placement.table, field, kind, column])})`);
  if (claims.length > 0) await db.rows(sql`insert into ${sql.id(schema, COLUMN_REGISTRY)} values ${sql.join(claims)}`);
}

type Index = Parameters<Dialect['createIndex']>[1];

/**
 * No index is unique: it could not be taken back without a drop, so writes check uniqueness themselves.
 * Each ends with the id, which is the last term of every sort, so a filtered page reads no more rows than it returns.
 */
async function absentIndexes(db: Db, { object, placement, dialect, schema, columns, pack }: Table): Promise<Index[]> {
  const table = physicalName(placement.table);
  const lookups = Object.entries(object.fields).flatMap(([name, field]) => (isLookup(field) ? [[name]] : []));
  const wanted = new Map<string, Index>();
  const owners = object.sharingModel === 'private' ? [[owningFieldOf(object)]] : [];
  const declared = [...(object.indexes ?? []).map(({ fields }) => fields), ...uniqueKeysOf(object), ...owners];
  const isLong = (name: string): boolean => LONG_TEXT.includes(columns.get(name)?.field.type ?? '');
  // An organization searches its own rows, so those lie together in each index.
  const byOwner = pack
    ? [[], ...declared.filter((key) => !isGlobalKey(object, key) && !key.some(isLong) && !key.includes(OWNER))].map(
        (key) => [OWNER, ...key],
      )
    : [];
  const lists = [...declared, ...lookups, ...byOwner].map((names) => ({ names, isLowered: false }));
  // A unique e-mail address is looked for in lower case.
  const isEmail = (name: string): boolean => columns.get(name)?.field.type === 'email';
  for (const names of uniqueKeysOf(object)) if (names.some(isEmail)) lists.push({ names, isLowered: true });
  for (const { names, isLowered } of lists) {
    const indexed = names
      .flatMap((name) => (name === 'id' ? [] : (columns.get(name) ?? [])))
      .filter(({ storage }) => storage !== 'json');
    // A lookup's later columns need indexes of their own. The first keeps the name that earlier releases give it.
    const parts = indexed.map(({ name, storage, physical }) => {
      const key = columnKeyOf(placement, name);
      const isFirst = [key, `${key}$${storage}`].map(physicalName).includes(physical);
      return [isFirst ? key : physical, storage];
    });
    const name = `_metaledger_index_${digest(JSON.stringify(isLowered ? [table, parts, 'lower'] : [table, parts]))}`;
    const mayBeLong = indexed.some((column) => isLong(column.name));
    const keys = indexed.map((column) =>
      isLowered && isEmail(column.name) ? valuesOf({ dialect }).lowerAscii(column.id) : column.id,
    );
    if (keys.length > 0) wanted.set(name, { schema, table, name, columns: keys, mayBeLong });
  }
  for (const name of wanted.size > 0 ? await dialect.indexNames(db, schema, table) : []) wanted.delete(name);
  return [...wanted.values()];
}
