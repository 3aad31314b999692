import { Kysely, PostgresDialect, type RawBuilder, sql } from 'kysely';
import { DatabaseError, type PoolClient, type PoolConfig } from 'pg';
import { DataError, NotWritable, unavailable } from '@metaledger/common';
import { codeOf, lastingCauseOf, type PostgresServer } from '@metaledger/databases';
import { PostgresPool } from '@metaledger/databases/postgres-pool';
import type { Connection, Db, Dialect, RemoteColumn, RemoteTable } from './connection';

/** Byte order, as in SQLite, so that a sort gives the same result on both. */
const TEXT = 'text collate "C"';

const dialect: Dialect = {
  columnTypes: {
    text: TEXT,
    number: 'double precision',
    boolean: 'boolean',
    moment: 'timestamptz',
    json: 'json',
    password: TEXT,
    secret: TEXT,
  },
  async ensureSchema(db, schema) {
    // "if not exists" would still need the right to create one.
    const { rows } = await sql`select from pg_namespace where nspname = ${schema}`.execute(db);
    if (rows.length === 0) await sql`create schema ${sql.id(schema)}`.execute(db);
  },
  async createIndex(db, { schema, table, name, columns, mayBeLong }) {
    // Even "if not exists" would block the table's writers until the transaction ends.
    const { rows } = await sql`select from pg_indexes where schemaname = ${schema} and indexname = ${name}`.execute(db);
    if (rows.length > 0) return;
    const create = (how: RawBuilder<unknown>): Promise<unknown> =>
      sql`create index ${sql.id(name)} on ${sql.id(schema, table)} ${how}`.execute(db);
    // A B-tree cannot hold a long value. A hash can, though it serves only equality.
    const hashed = sql`using hash (${columns[0]})`;
    await sql`savepoint indexing`.execute(db);
    try {
      await create(mayBeLong ? hashed : sql`(${sql.join(columns.map((column) => sql`${column} nulls first`))}, id)`);
    } catch (error) {
      if (codeOf(error) !== '54000') throw error;
      await sql`rollback to indexing`.execute(db);
      await create(hashed);
    }
  },
  boolean: Boolean,
  instant: (column) => column,
  position: (column, part) => sql`strpos(${column}::text, ${part})`,
  read(column, sqlType) {
    if (/^json|\[\]$/.test(sqlType)) return sql`to_json(${column})::text`;
    // The zone is fixed here, so that no session setting shows in a value.
    if (/^timestamptz|^timestamp.* with time zone/.test(sqlType))
      return sql`to_json(${column} at time zone 'UTC') #>> '{}'`;
    return /^(date|time|interval)/.test(sqlType) ? sql`to_json(${column}) #>> '{}'` : column;
  },

  async tables(db, schemas, only) {
    const { rows } = await sql<RemoteColumn & { schema: string; table: string }>`
      select n.nspname as schema, c.relname as "table", a.attname as name, format_type(a.atttypid, a.atttypmod) as "sqlType",
        not a.attnotnull as nullable, a.attgenerated <> '' or a.attidentity = 'a' as generated,
        exists (select from pg_index i where i.indrelid = c.oid and i.indisprimary and a.attnum = any(i.indkey)) as "primaryKey"
      from pg_class c join pg_namespace n on n.oid = c.relnamespace join pg_attribute a on a.attrelid = c.oid
      where c.relkind in ('r', 'p', 'v', 'm', 'f') and a.attnum > 0 and not a.attisdropped
        and n.nspname::text = any(${schemas}) and ${only === undefined ? sql`true` : sql`c.relname::text = ${only}`}
      order by 1, 2, a.attnum`.execute(db);
    const tables = new Map<string, RemoteTable>();
    for (const { schema, table: name, ...column } of rows) {
      const key = JSON.stringify([schema, name]);
      const table = tables.get(key) ?? { schema, name, columns: [] };
      table.columns.push(column);
      tables.set(key, table);
    }
    return [...tables.values()];
  },
};

export interface Session {
  schema: string;
  /** How long this node waits for a piece of work, and how long the server may spend on one statement. */
  timeoutMs: number;
  statementTimeoutMs: number;
}

export function openPostgres(server: PostgresServer, limits: PoolConfig, session: Session): Connection {
  const pool = new PostgresPool(server, limits);
  return { ...connectPostgres(pool, session), close: () => pool.end() };
}

export function connectPostgres(pool: Pick<PostgresPool, 'connect'>, session: Session): Connection {
  const { schema, timeoutMs, statementTimeoutMs } = session;

  // Even a read is a transaction: behind a pooler, that is the only place for a setting.
  const inTransaction = async <Result>(client: PoolClient, work: (db: Db) => Promise<Result>): Promise<Result> => {
    await client.query(`begin isolation level read committed; set local statement_timeout = ${statementTimeoutMs}`);
    const result = await work(over(client)).catch(async (error: unknown) => {
      await client.query('rollback');
      throw error;
    });
    await client.query('commit');
    return result;
  };

  const run = async <Result>(work: (db: Db) => Promise<Result>): Promise<Result> => {
    let client: PoolClient | undefined;
    let timer: NodeJS.Timeout | undefined;
    try {
      client = await pool.connect();
      const expired = new Promise<never>((_, reject) => {
        timer = setTimeout(() => {
          reject(unavailable(`PostgreSQL gave no answer within ${timeoutMs} ms.`));
        }, timeoutMs);
      });
      const result = await Promise.race([inTransaction(client, work), expired]);
      client.release();
      return result;
    } catch (error) {
      const failure = translate(error);
      // A connection that timed out is still busy, so it is destroyed rather than reused.
      client?.release(failure.code === 'DATASOURCE_UNAVAILABLE');
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  };
  return {
    dialect,
    schema,
    run,
    transaction: (lock, work) =>
      run(async (db) => {
        if (lock !== undefined)
          await sql`select pg_advisory_xact_lock(hashtextextended(${`metaledger ${schema} ${lock}`}, 0))`.execute(db);
        return work(db);
      }),
    close: () => Promise.resolve(),
  };
}

/** A query builder over one borrowed client, which `run` gives back itself. */
function over(client: PoolClient): Db {
  const borrowed = { query: client.query.bind(client), release: (): void => undefined };
  return new Kysely({
    dialect: new PostgresDialect({ pool: { connect: () => Promise.resolve(borrowed), end: () => Promise.resolve() } }),
  });
}

function translate(error: unknown): DataError {
  if (error instanceof DataError) return error;
  const code = codeOf(error);
  const { message, detail = '' } = error as DatabaseError;
  if (message.includes('client password must be'))
    return unavailable('PostgreSQL asks for a password, and the datasource has no secret.');
  if (!(error instanceof DatabaseError) && !/^[0-9][0-9A-Z]{4}$/.test(code)) {
    // A socket's message may name a path on this server. Its code does not.
    return unavailable(
      `PostgreSQL cannot be reached: ${lastingCauseOf(error, 'PEM text in "ssl.ca"') ?? (code || message)}.`,
    );
  }
  if (['25006', '42501', '53100'].includes(code)) return new NotWritable(`PostgreSQL failed: ${message}.`);
  // The detail's second half shows the values, which are left out.
  if (code === '23505') return new DataError('UNIQUE_VIOLATION', `${message}. ${detail.split('=', 1)[0] ?? ''}`);
  if (!/^(22|23|54)/.test(code)) return unavailable(`PostgreSQL failed: ${code.startsWith('58') ? code : message}.`);
  return new DataError('VALIDATION_FAILED', `The database refused it: ${message}.`, []);
}
