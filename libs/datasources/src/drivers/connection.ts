import type { CompiledQuery, RawBuilder } from 'kysely';

export type Sql = RawBuilder<unknown>;

/** The values of one row, in the order in which they were selected. PostgreSQL gives each as text. */
export type Cells = (string | number | null)[];

export const sizeOf = (cells: Cells): number =>
  cells.reduce<number>((bytes, cell) => bytes + (typeof cell === 'string' ? cell.length : 0), 0);

export interface Db {
  /** With `mostBytes`, SQLite stops after the row that passes it. For PostgreSQL, `withinBytes` does that. */
  rows(query: Sql | CompiledQuery, mostBytes?: number): Promise<Cells[]>;
}

/** How a managed column keeps its values. A field that changes to another storage gets another column. A `packed` one holds many fields. */
export type Storage = 'text' | 'number' | 'boolean' | 'moment' | 'json' | 'password' | 'secret' | 'packed';

/**
 * What a column holds, beneath any domain or array. `instant` is a timestamp with a zone. `opaque` has no order, and
 * `other` has one. `any` is a SQLite column with no type.
 */
export type Shape =
  | ('integer' | 'decimal' | 'float')
  | ('date' | 'timestamp' | 'instant' | 'time')
  | ('text' | 'boolean' | 'json' | 'bytes' | 'uuid' | 'enum' | 'other' | 'opaque' | 'any');

export const isNumeric = (shape: Shape): boolean => shape === 'integer' || shape === 'decimal' || shape === 'float';

export interface RemoteColumn {
  name: string;
  sqlType: string;
  shape: Shape;
  isArray?: boolean;
  /** The values of an enum. */
  labels?: string[];
  nullable: boolean;
  /** Its place in the primary key, from 1, or else 0. */
  keyPosition: number;
  generated: boolean;
  hasDefault: boolean;
  /** Set if a trigger runs before each new row: `assigns` if it visibly sets this column, and else `may`. */
  trigger?: 'assigns' | 'may';
  /** What a foreign key of this column alone names. With no `column`, it is that table's primary key. */
  references?: { schema?: string; table: string; column?: string };
}

export interface RemoteTable {
  schema?: string;
  name: string;
  isView: boolean;
  columns: RemoteColumn[];
}

/** How the two databases differ in their structure. */
export interface Dialect {
  readonly name: 'postgres' | 'sqlite';
  readonly columnTypes: Record<Storage, [sqlType: string, shape: Shape]>;
  compile(query: Sql): CompiledQuery;
  schemas(db: Db): Promise<string[]>;
  schemasWithTables(db: Db): Promise<string[]>;
  ensureSchema(db: Db, schema: string): Promise<void>;
  /** `columns` are definitions: a name and a type. */
  addColumns(db: Db, table: Sql, columns: readonly Sql[]): Promise<void>;
  /** Lets a column of whole numbers hold 64 bits. */
  widenInteger(db: Db, table: Sql, column: Sql): Promise<void>;
  indexNames(db: Db, schema: string, table: string): Promise<string[]>;
  /** It ends with the id, and keeps nulls where a sort puts them: first. */
  createIndex(
    db: Db,
    index: { schema: string; table: string; name: string; columns: Sql[]; mayBeLong: boolean },
  ): Promise<void>;
  /** The tables and views of some schemas, or just those named. */
  tables(db: Db, schemas: readonly string[], names?: readonly string[]): Promise<RemoteTable[]>;
}

export type Locks = string | readonly string[] | undefined;

export type Work<Result> = (db: Db) => Promise<Result>;

/** An open datasource. What goes wrong in the database is thrown as a `DataError`, and any other error as it is. */
export interface Connection {
  readonly dialect: Dialect;
  /** Where tables are unless an object says otherwise. */
  readonly schema: string;
  /** For reads. `limitMs` shortens the datasource's own time limit. */
  run<Result>(work: Work<Result>, limitMs?: number): Promise<Result>;
  /** For a read of a managed table by its keys. That cannot be slow, so it needs no time limit and no other process. */
  lookUp(query: CompiledQuery, mostBytes?: number): Promise<Cells[]>;
  /** Transactions that have one of their `locks` in common run one at a time, on every node. `work` may be retried. */
  transaction<Result>(locks: Locks, work: Work<Result>): Promise<Result>;
  /** The same for a few statements on rows by their keys. They cannot be slow, so SQLite spares them its other process. */
  briefTransaction<Result>(work: Work<Result>): Promise<Result>;
  close(): Promise<void>;
}
