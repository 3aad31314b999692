import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import type { Numeric } from '@metaledger/json';
import type { Comparison, OperationName, Value, ValueType } from '@metaledger/model';
import type { Column, Table } from '../columns/table';

export type Operator = '=' | Comparison;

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
  /** What breaks a tie in a sort. Any order will do, so it is the one that an index has. */
  tieKey(table: Table, column: Column): Sql;
  /** A checked value in the form of that key. */
  operand(table: Table, column: Column, value: unknown): unknown;
  equals(table: Table, column: Column, values: readonly unknown[]): Sql;
  /** Whether a list holds one of these. */
  hasMember(column: Column, members: readonly unknown[]): Sql;
  /** Joins each distinct member of a list, as the text `value` of `alias`. A row with none stays. */
  joinMembers(column: Column, alias: Sql): Sql;
  /** Whether a list has a member that passes a test, which is given it as text. */
  hasText(column: Column, test: (member: Sql) => Sql): Sql;
  /** A value as text that is compared by its bytes. */
  text(value: Sql): Sql;
  /** With `ignoresCase`, the pattern has been folded already. */
  like(text: Sql, pattern: string, ignoresCase: boolean): Sql;
  /** What a sort looks at to put texts in a dictionary's order. */
  alphabetical(text: Sql): Sql;
  /** A text with its ASCII letters in lower case, in a form that an index can hold. */
  lowerAscii(text: Sql): Sql;
  /** Reads one key of a packed column, as a value of a column's type. */
  unpack(pack: Sql, key: string, sqlType: string): Sql;
  /** A packed column with some keys set. A null takes its key out. */
  pack(previous: Sql, values: Record<string, unknown>): Sql;
  /** A pack's `secret` fields alone, as a JSON object. */
  packedSecrets(pack: Sql): Sql;
  /** Ends a select after the row that passes a size. */
  withinBytes(select: Sql, columns: readonly Pick<Column, 'shape' | 'isArray'>[], mostBytes: number): Sql;
  /** Locks the selected rows. SQLite needs none, since it has one writer at a time. */
  lock(strength: 'update' | 'no key update' | 'key share'): Sql;
}

/** How one database calculates as formulas do: in decimals, and with times as milliseconds. */
export interface CalculationSql {
  constant(type: ValueType, value: Numeric | string | boolean): Sql;
  /** A column's value, ready for a calculation. */
  operand(table: Table, column: Column, type: ValueType): Sql;
  operations: Record<OperationName, (...operands: Sql[]) => Sql>;
  /** With `isPlain`, the numbers are a managed column's, which costs nothing to read again. */
  total(name: 'sum' | 'min' | 'max', numbers: Sql, where?: Sql, isPlain?: boolean): Sql;
  /** The first day of a time's period in a zone: as `YYYY-MM-DD`, or as a count of days from 1970. */
  period(table: Table, column: Column, period: Value & { kind: 'period' }): Sql;
  /** A number that has a quotient in it, without the digits that only its cutting off has made. */
  settle(number: Sql): Sql;
  /** A result as a managed column would hold it. */
  held(result: Sql, type: ValueType): Sql;
}

export const call = (name: string, ...operands: Sql[]): Sql => sql`${sql.raw(name)}(${sql.join(operands)})`;

export const filtered = (aggregate: Sql, where?: Sql): Sql =>
  where ? sql`${aggregate} filter (where ${where})` : aggregate;

/** The operations that both databases write in the same way. */
export const COMMON_OPERATIONS = {
  and: (...all) => allOf(all),
  or: (...all) => anyOf(all),
  not: (value) => sql`(not ${value})`,
  isNull: (value) => sql`(${value} is null)`,
  choice: (test, yes, no) => sql`(case ${test} when true then ${yes} when false then ${no} end)`,
  coalesce: (...all) => call('coalesce', ...all, sql`null`),
  concat: (left, right) => sql`(${left} || ${right})`,
  joinNonEmpty: (separator, ...parts) => call('concat_ws', separator, ...parts.map((part) => sql`nullif(${part}, '')`)),
} satisfies Partial<CalculationSql['operations']>;

/** Columns are selected under their positions, since a field's name may be too long for an alias. */
export const aliasAt = (position: number): string => `$${position}`;
