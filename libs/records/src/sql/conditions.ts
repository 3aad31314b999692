import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import type { Column, Table } from '../columns/table';

export type Operator = '=' | '>' | '>=' | '<' | '<=';

export const allOf = (terms: readonly Sql[]): Sql => joined(terms, 'and') ?? sql`(1 = 1)`;
export const anyOf = (terms: readonly Sql[]): Sql => joined(terms, 'or') ?? sql`(1 = 0)`;

/** SQLite refuses an expression that is 1,000 levels deep, so a long list is halved. */
function joined(terms: readonly Sql[], word: string): Sql | undefined {
  if (terms.length <= 1) return terms[0] && sql`(${terms[0]})`;
  const halves = terms.length > 100 ? [terms.slice(0, terms.length / 2), terms.slice(terms.length / 2)] : undefined;
  return sql`(${sql.join(halves?.map((half) => joined(half, word)) ?? terms, sql.raw(` ${word} `))})`;
}

/** True for a null too, unlike SQL's own negation. */
export const not = (term: Sql): Sql => sql`((${term}) is not true)`;

export const isIn = (left: Sql, values: readonly unknown[]): Sql =>
  values.length === 0 ? anyOf([]) : sql`${left} in (${sql.join(values)})`;

/** Pads a time of day, so that 09:30 and 09:30:00 are the same text. */
export const paddedTime = (time: Sql): Sql => sql`substr(${time} || substr(':00.000000', length(${time}) - 4), 1, 15)`;

/** How one database reads and compares the values of a column, so that a filter sees them as a read shows them. */
export interface ValueSql {
  read(column: Column): Sql;
  /** What a sort and a comparison look at. */
  key(table: Table, column: Column): Sql;
  /** A checked value in the form of that key. */
  operand(table: Table, column: Column, value: unknown): unknown;
  equals(table: Table, column: Column, values: readonly unknown[]): Sql;
  /** Whether a list holds one of these. */
  hasMember(column: Column, members: readonly unknown[]): Sql;
  /** Where `part` starts in a column's text, from 1, or 0. */
  position(column: Column, part: string): Sql;
  /** Reads one key of a packed column, as a value of a column's type. */
  unpack(pack: Sql, key: string, sqlType: string): Sql;
  /** A packed column with some keys set. A null takes its key out. */
  pack(previous: Sql, values: Record<string, unknown>): Sql;
  /** A pack's `secret` fields alone, as a JSON object. */
  packedSecrets(pack: Sql): Sql;
  /** Ends a select after the row that passes a size. */
  withinBytes(select: Sql, columns: readonly Column[], mostBytes: number): Sql;
  /** Locks the selected rows. SQLite needs none, since it has one writer at a time. */
  lock(strength: 'update' | 'no key update' | 'key share'): Sql;
}

/** Columns are selected under their positions, since a field's name may be too long for an alias. */
export const aliasAt = (position: number): string => `$${position}`;
