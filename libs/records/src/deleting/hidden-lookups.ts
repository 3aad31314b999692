import { sql } from 'kysely';
import { columnKeyOf, Memo, tableSeenFrom } from '@metaledger/catalog';
import type { Connection, Sql, Storage } from '@metaledger/datasources';
import { addTo } from '@metaledger/json';
import { type Field, sourceOf } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { encode, textOfValue } from '../columns/codec';
import { type Column, storageOf, type Table } from '../columns/table';
import { assigning } from '../sql/assignments';
import { hasId, namesAny } from '../sql/comparison';
import { allOf } from '../sql/conditions';
import { valuesOf } from '../sql/dialects';
import { idsOf, Selection } from '../sql/selection';
import { PACK } from '../tables/managed-layout';
import { isAnothers, type StoredLookup, type StoredTable, storedTables } from '../tables/stored-tables';
import type { Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import type { Doomed } from './deletion-plan';
import { type Referrer, Referrers } from './referrers';

type LookupsByTarget = Map<string, [StoredTable, StoredLookup][]>;

const IDS_AT_ONCE = 2000;

/** A lookup is hidden only by a commit, so what a database has of them is read again after each. */
const known = new Memo<Promise<LookupsByTarget>>(10_000);

/**
 * Empties the lookups to deleted records that no object serves now: those of a removed field, a deleted object or a former
 * target. A rollback may bring one back, and by then another record may have that id.
 */
export async function clearHiddenLookups(tables: Tables, visit: Visit, doomed: Doomed): Promise<void> {
  const byTarget = await lookupsIn(tables, visit.datasource.name, visit);
  const referrers = new Referrers(tables);
  for (const [object, ids] of doomed) {
    const definition = tables.find(object);
    if (!definition || ids.size === 0) continue;
    const organizationId = tables.isDivided(definition) ? tables.tenant.rowsOf : undefined;
    const served = new Set(referrers.of(object).flatMap((referrer) => placeOf(tables, referrer, organizationId)));
    for (const [table, lookup] of byTarget.get(tables.placements.of(definition).placement.table) ?? []) {
      const isServed = served.has([table.key, lookup.field, lookup.isList, lookup.packedAs !== undefined].join());
      if (!isServed) await clearLookup(visit, table, lookup, [...ids], organizationId);
    }
  }
}

/** Whether a datasource has a lookup to one of some objects, hidden or not. */
export async function hasLookupsTo(tables: Tables, datasource: string, objects: readonly string[]): Promise<boolean> {
  const byTarget = await lookupsIn(tables, datasource);
  return objects.some((name) => byTarget.has(tableSeenFrom(tables.catalog, name, tables.tenant.organizationId)));
}

const lookupsIn = (tables: Tables, datasource: string, current?: Visit): Promise<LookupsByTarget> =>
  known.get(tables.catalog, datasource, async () =>
    lookupsByTarget(await tables.visit(datasource, current, (visit) => storedTables(visit, tables.provenance))),
  );

export function lookupsByTarget(tables: readonly StoredTable[]): LookupsByTarget {
  const byTarget: LookupsByTarget = new Map();
  for (const table of tables.filter(({ isForeign }) => !isForeign))
    for (const lookup of table.lookups) addTo(byTarget, lookup.target, [table, lookup]);
  return byTarget;
}

/** One organization's field is served only in its own rows, and another may have hidden one of the same key. */
function placeOf(tables: Tables, { holder, field }: Referrer, organizationId: string | undefined): string[] {
  const { object, placement, division } = tables.placements.of(holder);
  const isPacked = division !== 'own' && sourceOf(object, field)?.organizationId !== undefined;
  const isList = storageOf(object.fields[field] as Field) === 'json';
  return isPacked && organizationId === undefined
    ? []
    : [[placement.table, columnKeyOf(placement, field), isList, isPacked].join()];
}

/** With `organizationId`, the ids are of that organization's records, which no other organization's own lookups name. */
export async function clearLookup(
  { db, connection }: Visit,
  stored: StoredTable,
  lookup: StoredLookup,
  ids: readonly string[],
  organizationId: string | undefined,
): Promise<void> {
  if (organizationId !== undefined && isAnothers(stored, organizationId)) return;
  const { table, column } = tableOf(connection, stored, lookup);
  const inRows =
    lookup.packedAs && stored.owner && organizationId !== undefined ? [sql`${stored.owner} = ${organizationId}`] : [];
  const set = (value: unknown, where: Sql): Promise<unknown> =>
    db.rows(sql`update ${table.id} set ${assigning(table, [[column, encode(table, column, value)]])} where ${where}`);
  const gone = new Set(ids);

  for (let at = 0; at < ids.length; at += IDS_AT_ONCE) {
    const naming = allOf([...inRows, namesAny(table, column, ids.slice(at, at + IDS_AT_ONCE))]);
    if (!lookup.isList) await set(null, naming);
    else
      await new Pacer().each(await Selection.ofAll(table).fetch(db, naming, valuesOf(table).lock('update')), (row) =>
        set(
          (row[column.name] as unknown[]).filter((id) => !gone.has(textOfValue(id))),
          hasId(table, idsOf([row])),
        ),
      );
  }
}

/** A table of the id and one lookup. */
function tableOf(
  { dialect, schema }: Connection,
  { key, id }: StoredTable,
  { isList, column: physical, packedAs }: StoredLookup,
): { table: Table; column: Column } {
  const columnOf = (name: string, field: Field, storage: Storage, at = name): Column => ({
    name,
    field,
    storage,
    physical: at,
    id: sql.id(at),
    shape: dialect.columnTypes[storage][1],
  });
  const storage = isList ? 'json' : 'text';
  const plain = columnOf('lookup', { type: 'lookup', multiple: isList }, storage, physical);
  const column = packedAs
    ? { ...plain, packedAs, id: valuesOf({ dialect }).unpack(plain.id, packedAs, dialect.columnTypes[storage][0]) }
    : plain;
  const columns = new Map([
    ['id', columnOf('id', { type: 'text' }, 'text')],
    [column.name, column],
  ]);
  const placement = { table: key, columns: {}, targets: {} };
  const pack = packedAs ? columnOf(PACK, { type: 'json' }, 'packed') : undefined;
  return {
    table: {
      object: { name: key, fields: {} },
      placement,
      managed: true,
      dialect,
      schema,
      id,
      columns,
      hasUniqueId: true,
      pack,
    },
    column,
  };
}
