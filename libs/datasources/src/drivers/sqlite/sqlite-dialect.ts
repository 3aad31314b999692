import { sql, type SqliteDatabase, SqliteDialect } from 'kysely';
import { compilerOf } from '../compiler';
import type { Db, Dialect, RemoteColumn, RemoteTable, Shape } from '../connection';

const TEXT: [string, Shape] = ['text', 'text'];

export const compileForSqlite = compilerOf(new SqliteDialect({ database: {} as SqliteDatabase }));

export const sqliteDialect: Dialect = {
  name: 'sqlite',
  columnTypes: {
    text: TEXT,
    number: ['real', 'float'],
    boolean: ['integer', 'integer'],
    moment: TEXT,
    json: TEXT,
    password: TEXT,
    secret: TEXT,
    packed: TEXT,
  },
  compile: compileForSqlite,
  schemas: () => Promise.resolve(['main']),
  schemasWithTables: () => Promise.resolve([]),
  ensureSchema: () => Promise.resolve(),
  widenInteger: () => Promise.resolve(),

  async addColumns(db, table, columns) {
    for (const column of columns) await db.rows(sql`alter table ${table} add column ${column}`);
  },

  indexNames: async (db, _schema, table) =>
    (await db.rows(sql`select name from pragma_index_list(${table})`)).map(([name]) => String(name)),

  async createIndex(db, { table, name, columns }) {
    await db.rows(sql`create index ${sql.id(name)} on ${sql.id(table)} (${sql.join(columns)}, id)`);
  },

  async tables(db, _schemas, names) {
    const isWanted = names
      ? sql`name collate nocase in (select value from json_each(${JSON.stringify(names)}))`
      : sql`true`;
    const found = await db.rows(
      sql`select name, type from sqlite_schema where type in ('table', 'view') and ${isWanted} order by name`,
    );
    const tables: RemoteTable[] = [];
    for (const [name, type] of found) {
      try {
        tables.push({ name: String(name), isView: type === 'view', columns: await columnsOf(db, String(name)) });
      } catch (error) {
        // A view may outlive its table, and a virtual table may lack its module. Neither should hide the others.
        if (names || !/no such|refused/.test((error as Error).message)) throw error;
      }
    }
    return tables;
  },
};

/** SQLite keeps any value in any column, so a declared type only says what is meant to be there. */
const SHAPES: [RegExp, Shape][] = [
  [/^json/, 'json'],
  [/^bool/, 'boolean'],
  [/^(timestamp|datetime)/, 'timestamp'],
  [/^date$/, 'date'],
  [/^time/, 'time'],
  [/\b(big|small|tiny|medium)?int(eger|\d+)?\b/, 'integer'],
  [/\b(real|double|float\d?)\b/, 'float'],
  [/\b(numeric|decimal)\b/, 'decimal'],
  [/blob/, 'bytes'],
  [/char|clob|text/, 'text'],
];

async function columnsOf(db: Db, table: string): Promise<RemoteColumn[]> {
  const rows = await db.rows(sql`
    select c.name, lower(c.type), c."notnull", c.pk, c.hidden, c.dflt_value, k."table", k."to"
    from pragma_table_xinfo(${table}) as c left join (
      select * from (select * from pragma_foreign_key_list(${table}) group by id having count(*) = 1) group by "from"
    ) as k on k."from" = c.name
    where c.hidden <> 1 order by c.cid`);
  const keyLength = rows.filter(([, , , keyPosition]) => keyPosition !== 0).length;
  return rows.map(([name, type, notNull, keyPosition, hidden, fallback, target, column]) => ({
    name: String(name),
    sqlType: String(type),
    shape: SHAPES.find(([pattern]) => pattern.test(String(type)))?.[1] ?? 'any',
    nullable: !notNull && !keyPosition,
    keyPosition: Number(keyPosition),
    generated: Number(hidden) > 1,
    // Such a key is the row's number.
    hasDefault: fallback !== null || (keyPosition === 1 && keyLength === 1 && type === 'integer'),
    references:
      typeof target === 'string'
        ? { table: target, column: typeof column === 'string' ? column : undefined }
        : undefined,
  }));
}
