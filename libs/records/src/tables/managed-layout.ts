import { hash } from 'node:crypto';
import { sql } from 'kysely';
import { columnKeyOf } from '@metaledger/catalog';
import { unavailable } from '@metaledger/databases';
import type { Connection, Db, RemoteTable, Storage } from '@metaledger/datasources';
import { addTo, own } from '@metaledger/json';
import { COLUMN_REGISTRY, type Field, isLookup, OWNER } from '@metaledger/model';
import { withSystemFields } from '../columns/given-values';
import { type Column, storageOf, type Table } from '../columns/table';
import { isIn } from '../sql/conditions';
import type { PlacedObject } from './placements';

/** Which column keeps a field's values of each kind. It is why a retyped field's values come back. */
export const COUNTERS = '_metaledger_counters';

export const PACK = '$organization_fields';
const LONGEST_NAME = 63;
const POSTGRES_OWN_COLUMNS = ['tableoid', 'xmin', 'cmin', 'xmax', 'cmax', 'ctid'];

export const digest = (text: string): string => hash('sha256', text).slice(0, 16);

/** PostgreSQL would cut a long name short, and two could become one. No name of a user's holds a `$`. */
export const physicalName = (name: string): string =>
  name.length <= LONGEST_NAME ? name : `${name.slice(0, LONGEST_NAME - 17)}$${digest(name)}`;

/** A row of the registry. A kind is a storage, and for a lookup also the object that its ids belong to: `text>client`. */
export interface Claim {
  field: string;
  kind: string;
  column: string;
}

/** A managed table as it is, beside what it would take to bring it up to its object. */
export interface Layout {
  /** It can be read as it is: an absent column holds only nulls, and an absent table no records. */
  table: Table;
  hasRegistry: boolean;
  unclaimed: Claim[];
}

export const absentColumns = ({ columns, pack }: Table): Column[] =>
  [...columns.values(), ...(pack ? [pack] : [])].filter(({ isAbsent }) => isAbsent);

export const isComplete = ({ table, unclaimed }: Layout): boolean =>
  unclaimed.length === 0 && absentColumns(table).length === 0;

/** Looks at the tables of any number of objects in two queries, and changes nothing. */
export async function inspectLayouts(
  db: Db,
  connection: Connection,
  objects: readonly PlacedObject[],
): Promise<Layout[]> {
  const { dialect, schema } = connection;
  const names = objects.map(({ placement }) => physicalName(placement.table));
  const found = new Map(
    (await dialect.tables(db, [schema], [COLUMN_REGISTRY, ...names])).map((table) => [table.name.toLowerCase(), table]),
  );
  const hasRegistry = found.has(COLUMN_REGISTRY);
  const made = objects.flatMap(({ placement: { table } }) =>
    found.has(physicalName(table)) || objects.length === 1 ? table : [],
  );
  const listed = sql`select object, field, storage, name from ${sql.id(schema, COLUMN_REGISTRY)} where ${isIn(sql`object`, made)}`;
  const claims = new Map<string, Claim[]>();
  for (const [object, field, kind, column] of hasRegistry && made.length > 0 ? await db.rows(listed) : [])
    addTo(claims, `${object}.${field}`, { field: String(field), kind: String(kind), column: String(column) });
  return objects.map((managed) => ({
    ...layoutOf(connection, managed, found.get(physicalName(managed.placement.table)), claims),
    hasRegistry,
  }));
}

function layoutOf(
  { dialect, schema }: Connection,
  { object, placement, formerTargets, division }: PlacedObject,
  found: RemoteTable | undefined,
  claims: ReadonlyMap<string, Claim[]>,
): Omit<Layout, 'hasRegistry'> {
  const existing = new Map(found?.columns.map((column) => [column.name, column]));
  if (found && existing.get('id')?.shape !== 'text') {
    throw unavailable(
      `It has a table "${found.name}" already, whose "id" is not text. Use another name, or bind that table as an external one.`,
    );
  }
  const columnAt = (physical: string, name: string, field: Field, storage: Storage): Column => {
    const [sqlType, usualShape] = dialect.columnTypes[storage];
    const { shape = usualShape, isArray } = existing.get(physical) ?? {};
    const isAbsent = !existing.has(physical);
    const id = isAbsent ? sql`cast(null as ${sql.raw(sqlType.replace(/ collate .*/, ''))})` : sql.id(physical);
    return { name, field, storage, physical, id, shape, isArray, isAbsent };
  };
  const [columns, unclaimed] = [new Map<string, Column>(), [] as Claim[]];
  for (const [name, field] of Object.entries(withSystemFields(object))) {
    const storage = storageOf(field);
    if (!storage) continue;
    const key = columnKeyOf(placement, name);
    const known = claims.get(`${placement.table}.${key}`) ?? [];
    const target = isLookup(field) ? (own(placement.targets, field.reference) ?? field.reference) : undefined;
    const { physical, added } = placeOf(key, target, storage, known, own(formerTargets, key));
    columns.set(name, columnAt(physical, name, field, storage));
    unclaimed.push(...added);
  }
  const id = found ? sql.id(schema, physicalName(placement.table)) : sql`(select 1 where false)`;
  const divided = {
    isDivided: division !== undefined,
    pack: division === 'by row' ? columnAt(PACK, PACK, { type: 'json' }, 'packed') : undefined,
  };
  return {
    table: {
      object,
      placement,
      managed: true,
      dialect,
      schema,
      id,
      columns,
      hasUniqueId: true,
      isVirtual: !found,
      ...divided,
    },
    unclaimed,
  };
}

/** The column of a field, and the claims that the registry still lacks for it. Field and target are given by their keys. */
function placeOf(
  name: string,
  target: string | undefined,
  storage: Storage,
  known: readonly Claim[],
  formerTarget: string | undefined,
): { physical: string; added: Claim[] } {
  const columnOf = (kind: string): string | undefined => known.find((claim) => claim.kind === kind)?.column;
  const isTaken = POSTGRES_OWN_COLUMNS.includes(name) || known.length > 0;
  const plain = columnOf(storage) ?? physicalName(isTaken ? `${name}$${storage}` : name);
  const added = columnOf(storage) === undefined ? [{ field: name, kind: storage as string, column: plain }] : [];
  if (target === undefined) return { physical: plain, added };
  const kind = `${storage}>${target}`;
  const claimed = columnOf(kind);
  if (claimed !== undefined) return { physical: claimed, added };
  // In a new column, every row would belong to no organization.
  if (name === OWNER) return { physical: plain, added };
  // The first object that a lookup names gets the plain column, which is the one that earlier releases know.
  const isPlainFree = !known.some((claim) => claim.kind.startsWith(`${storage}>`));
  const first = added.length > 0 ? target : (formerTarget ?? target);
  const physical = isPlainFree && first === target ? plain : physicalName(`${name}$${storage}$${target}`);
  if (isPlainFree && first !== target) added.push({ field: name, kind: `${storage}>${first}`, column: plain });
  return { physical, added: [...added, { field: name, kind, column: physical }] };
}
