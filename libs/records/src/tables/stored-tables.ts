import { sql } from 'kysely';
import { keyWithin } from '@metaledger/catalog';
import type { Sql } from '@metaledger/datasources';
import { addTo } from '@metaledger/json';
import { COLUMN_REGISTRY, type DatasourceBody, isManaged, OWNER } from '@metaledger/model';
import { type Claim, PACK, physicalName } from './managed-layout';
import { NameRegistry } from './name-registry';
import type { Provenance } from './provenance';
import type { Tables } from './tables';
import type { Visit } from './visit';

/** A managed table as its database has it, whether or not an object is served from it. */
export interface StoredTable {
  key: string;
  id: Sql;
  /** Set if this log did not make it. */
  isForeign: boolean;
  /** The column that says whose each row is. */
  owner?: Sql;
  lookups: StoredLookup[];
}

export interface StoredLookup {
  /** The keys of the field and of the table that it names. */
  field: string;
  target: string;
  isList: boolean;
  column: string;
  /** For an organization's field, its key in that column. */
  packedAs?: string;
}

/** They come from the database and not from the catalog, since whatever was removed keeps its values. */
export async function storedTables(
  { db, connection, datasource }: Visit,
  provenance: Provenance,
): Promise<StoredTable[]> {
  const { dialect, schema } = connection;
  if ((await dialect.tables(db, [schema], [COLUMN_REGISTRY])).length === 0) return [];
  const rows = await db.rows(sql`select object, field, storage, name from ${sql.id(schema, COLUMN_REGISTRY)}
    where storage like '%>%' or (field = ${OWNER} and storage = 'text')`);
  const claims = new Map<string, Claim[]>();
  for (const [object = '', field = '', kind = '', column = ''] of rows.map((cells) => cells.map(String)))
    addTo(claims, object, { field, kind, column });

  const existing = new Map((await dialect.tables(db, [schema])).map((table) => [table.name.toLowerCase(), table]));
  const foreign = await provenance.foreignAmong(datasource.name, await new NameRegistry(db, connection).ofTables());
  const foreignKeys = new Set([...foreign].map(({ object }) => object));
  return [...claims].flatMap(([key, all]) => {
    const columns = new Set(existing.get(physicalName(key))?.columns.map(({ name }) => name));
    const own = all.filter(({ column }) => columns.has(column));
    const owner = own.find(({ field, kind }) => field === OWNER && kind === 'text')?.column;
    const lookups = own.filter(({ field }) => field !== OWNER).map(lookupOf);
    return own.length === 0
      ? []
      : {
          key,
          id: sql.id(schema, physicalName(key)),
          isForeign: foreignKeys.has(key),
          owner: owner === undefined ? undefined : sql.id(owner),
          lookups,
        };
  });
}

function lookupOf({ field, kind, column }: Claim): StoredLookup {
  const [storage, target = ''] = kind.split('>');
  const packedAs = column === PACK ? field.slice(PACK.length + 1) : undefined;
  return { field: packedAs?.split(':')[0] ?? field, target, isList: storage === 'json', column, packedAs };
}

/** Whether a table is that of another organization's own object. */
export const isAnothers = ({ key }: StoredTable, organizationId: string): boolean =>
  /\$[0-9a-f]{32}$/.test(key) && !key.endsWith(keyWithin(organizationId, ''));

/** The datasources in which this service makes tables, less those that are known to have none. */
export const managedDatasources = ({ catalog, connections }: Tables): string[] =>
  [...catalog.names('datasource')].filter((name) => {
    const { wellFormed, body } = catalog.served({ type: 'datasource', name })?.base ?? {};
    return (
      wellFormed === true &&
      isManaged(body as DatasourceBody) &&
      connections.canConnect(name) &&
      !connections.isEmpty(name)
    );
  });
