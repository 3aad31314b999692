import type { Kysely, RawBuilder } from 'kysely';

export type Row = Record<string, unknown>;
export type Db = Kysely<Record<string, Row>>;

/** How a managed column keeps its values. A field that changes to another storage gets another column. */
export type Storage = 'text' | 'number' | 'boolean' | 'moment' | 'json' | 'password' | 'secret';

export interface RemoteColumn {
  name: string;
  sqlType: string;
  nullable: boolean;
  primaryKey: boolean;
  generated: boolean;
}

export interface RemoteTable {
  schema?: string;
  name: string;
  columns: RemoteColumn[];
}

/** Where the two SQL dialects differ. */
export interface Dialect {
  readonly columnTypes: Record<Storage, string>;
  ensureSchema(db: Db, schema: string): Promise<void>;
  /** Creates it if it is absent. It ends with the id, and keeps nulls where a sort puts them: first. */
  createIndex(
    db: Db,
    index: { schema: string; table: string; name: string; columns: RawBuilder<unknown>[]; mayBeLong: boolean },
  ): Promise<void>;
  boolean(value: boolean): unknown;
  /** An external date or time, in a form that compares with an ISO time in UTC. */
  instant(column: RawBuilder<unknown>): RawBuilder<unknown>;
  /** Where `part` starts in a column's text, from 1, or 0. */
  position(column: RawBuilder<unknown>, part: string): RawBuilder<number>;
  /** Reads a column so that dates and JSON arrive as text, whatever parsers the driver has. */
  read(column: RawBuilder<unknown>, sqlType: string): RawBuilder<unknown>;
  /** The tables and views of some schemas, or just the one named. */
  tables(db: Db, schemas: readonly string[], name?: string): Promise<RemoteTable[]>;
}

/** An open datasource. Whatever goes wrong in it is thrown as a `DataError`. */
export interface Connection {
  readonly dialect: Dialect;
  /** Where tables are unless an object says otherwise. */
  readonly schema: string;
  run<Result>(work: (db: Db) => Promise<Result>): Promise<Result>;
  /** Transactions that name the same `lock` run one at a time, on every node. `work` may be retried. */
  transaction<Result>(lock: string | undefined, work: (db: Db) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}
