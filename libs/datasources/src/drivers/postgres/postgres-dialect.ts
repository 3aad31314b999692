import { PostgresDialect, type PostgresPool as KyselyPool, sql } from 'kysely';
import { codeOf } from '@metaledger/databases';
import { own } from '@metaledger/json';
import { compilerOf } from '../compiler';
import type { Dialect, RemoteColumn, RemoteTable, Shape, Sql } from '../connection';

/** Byte order, as in SQLite, so that a sort gives the same result on both. */
const TEXT: [string, Shape] = ['text collate "C"', 'text'];

export const compileForPostgres = compilerOf(new PostgresDialect({ pool: {} as KyselyPool }));

export const postgresDialect: Dialect = {
  name: 'postgres',
  columnTypes: {
    text: TEXT,
    number: ['double precision', 'float'],
    boolean: ['boolean', 'boolean'],
    moment: ['timestamptz', 'instant'],
    json: ['json', 'json'],
    password: TEXT,
    secret: TEXT,
    packed: ['jsonb', 'json'],
  },
  compile: compileForPostgres,

  schemas: async (db) => (await db.rows(sql`select nspname from pg_namespace`)).map(([name]) => String(name)),

  async schemasWithTables(db) {
    const rows = await db.rows(sql`select distinct table_schema from information_schema.tables order by 1`);
    return rows.map(([name]) => String(name));
  },

  async ensureSchema(db, schema) {
    // "if not exists" would still need the right to create one.
    const found = await db.rows(sql`select 1 from pg_namespace where nspname = ${schema}`);
    if (found.length === 0) await db.rows(sql`create schema ${sql.id(schema)}`);
  },

  async addColumns(db, table, columns) {
    await db.rows(sql`alter table ${table} ${sql.join(columns.map((column) => sql`add column ${column}`))}`);
  },

  async widenInteger(db, table, column) {
    const [[type] = []] = await db.rows(sql`select pg_typeof((select ${column} from ${table} limit 0))`);
    if (type !== 'bigint') await db.rows(sql`alter table ${table} alter column ${column} type bigint`);
  },

  async indexNames(db, schema, table) {
    const rows = await db.rows(
      sql`select indexname from pg_indexes where schemaname = ${schema} and tablename = ${table}`,
    );
    return rows.map(([name]) => String(name));
  },

  async createIndex(db, { schema, table, name, columns, mayBeLong }) {
    const create = (how: Sql): Promise<unknown> =>
      db.rows(sql`create index ${sql.id(name)} on ${sql.id(schema, table)} ${how}`);
    // A B-tree cannot hold a long value. A hash can, though it serves only equality.
    const hashed = sql`using hash (${columns[0]})`;
    await db.rows(sql`savepoint indexing`);
    try {
      await create(mayBeLong ? hashed : sql`(${sql.join(columns.map((column) => sql`${column} nulls first`))}, id)`);
    } catch (error) {
      if (codeOf(error) !== 'VALIDATION_FAILED') throw error;
      await db.rows(sql`rollback to indexing`);
      await create(hashed);
    }
  },

  async tables(db, schemas, names) {
    const tables = new Map<string, RemoteTable>();
    for (const [text] of await db.rows(columnsQuery(schemas, names))) {
      const { schema, table: name, isView, type, category, ...column } = JSON.parse(String(text)) as ColumnRow;
      const key = JSON.stringify([schema, name]);
      const table = tables.get(key) ?? { schema, name, isView, columns: [] };
      table.columns.push({ ...column, shape: own(SHAPES, type ?? '') ?? own(CATEGORIES, category) ?? 'opaque' });
      tables.set(key, table);
    }
    return [...tables.values()];
  },
};

type ColumnRow = Omit<RemoteColumn, 'shape'> & {
  schema: string;
  table: string;
  isView: boolean;
  type?: string;
  category: string;
};

// prettier-ignore
const SHAPES: Record<string, Shape> = {
  int2: 'integer', int4: 'integer', int8: 'integer', numeric: 'decimal', float4: 'float', float8: 'float',
  date: 'date', timestamp: 'timestamp', timestamptz: 'instant', time: 'time', timetz: 'time',
  bool: 'boolean', json: 'json', jsonb: 'json', bytea: 'bytes', uuid: 'uuid',
};

/** By `typcategory`, for the types that are not named above. */
const CATEGORIES: Record<string, Shape> = {
  S: 'text',
  E: 'enum',
  I: 'other',
  N: 'other',
  R: 'other',
  T: 'other',
  V: 'other',
};

/** In a trigger's source: `select … into new.slug`, or a statement that starts with `new.slug :=`. */
const ASSIGNS_COLUMN = [
  String.raw`into\s+[\w."\s,]*new\."?COLUMN\M`,
  String.raw`(;|\m(begin|then|else|loop))\s*(--[^\n]*\s*)*new\."?COLUMN"?\s*:?=`,
].join('|');

/** One JSON text for each column. `base` goes down through domains and arrays to the type that they hold. A `tgtype` of 7 is before each inserted row. */
const columnsQuery = (schemas: readonly string[], names?: readonly string[]): Sql => sql`
  select json_strip_nulls(json_build_object(
    'schema', n.nspname, 'table', c.relname, 'isView', c.relkind not in ('r', 'p'), 'name', a.attname,
    'sqlType', format_type(a.atttypid, a.atttypmod), 'isArray', base.is_array, 'category', t.typcategory,
    'type', case when t.typnamespace = 'pg_catalog'::regnamespace then t.typname end,
    'labels', (select json_agg(enumlabel order by enumsortorder) from pg_enum where enumtypid = t.oid),
    'nullable', not (a.attnotnull or declared.typnotnull), 'generated', a.attgenerated <> '' or a.attidentity = 'a',
    'hasDefault', a.atthasdef or a.attidentity <> '' or declared.typdefault is not null,
    'trigger', (
      select min(case when fn.prosrc ~* replace(${ASSIGNS_COLUMN}, 'COLUMN', word.name)
        or split_part(encode(g.tgargs, 'escape'), '\\000', 1) = a.attname then 'assigns' else 'may' end)
      from pg_trigger g join pg_proc fn on fn.oid = g.tgfoid, regexp_replace(a.attname, '(\\W)', '.', 'g') as word (name)
      where g.tgrelid = c.oid and g.tgtype & 7 = 7 and g.tgenabled <> 'D'),
    'keyPosition', coalesce((
      select array_position(k.conkey, a.attnum) from pg_constraint k where k.conrelid = c.oid and k.contype = 'p'), 0),
    'references', (
      select json_build_object('schema', fn.nspname, 'table', f.relname, 'column', fa.attname)
      from pg_constraint k join pg_class f on f.oid = k.confrelid join pg_namespace fn on fn.oid = f.relnamespace
        join pg_attribute fa on fa.attrelid = f.oid and fa.attnum = k.confkey[1]
      where k.conrelid = c.oid and k.contype = 'f' and k.conkey = array[a.attnum] order by f.relispartition limit 1)))
  from pg_class c join pg_namespace n on n.oid = c.relnamespace join pg_attribute a on a.attrelid = c.oid
    join pg_type declared on declared.oid = a.atttypid
    cross join lateral (
      with recursive layers as (
        select a.atttypid as type, false as is_array, 0 as depth
        union all
        select case when t.typtype = 'd' then t.typbasetype else t.typelem end, is_array or t.typtype <> 'd', depth + 1
        from layers join pg_type t on t.oid = layers.type where t.typtype = 'd' or (t.typcategory = 'A' and t.typelem <> 0))
      select * from layers order by depth desc limit 1) as base
    join pg_type t on t.oid = base.type
  where c.relkind in ('r', 'p', 'v', 'm', 'f') and a.attnum > 0 and not a.attisdropped
    and n.nspname = any(${schemas}::name[]) and ${names ? sql`c.relname = any(${names}::name[])` : sql`true`}
  order by n.nspname, c.relname, a.attnum`;
