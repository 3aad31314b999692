import { sql } from 'kysely';
import { canonicalJson, isNumeric, sortableTime } from '@metaledger/datasources';
import { Digits, fitsDouble, isDecimal, own } from '@metaledger/json';
import { asInt64, encode, mapLeaves, textOfValue, timeFor } from '../columns/codec';
import type { Column, Table } from '../columns/table';
import { isIn, paddedTime, type ValueSql } from './conditions';

const canonical = (value: unknown): string =>
  canonicalJson(mapLeaves(value, (leaf) => (leaf instanceof Digits ? leaf.text : leaf)));

/** An external column may hold a text, a number or a blob that a read shows in the same way. */
function storedForms(table: Table, column: Column, value: unknown): unknown[] {
  if (table.managed) return [encode(table, column, value)];
  if (typeof value === 'boolean') return [BigInt(value)];
  const text = textOfValue(value);
  const blob = Buffer.from(text, 'base64');
  const isNumber = column.shape !== 'text' && (typeof value === 'number' || String(Number(text)) === text);
  const number = column.shape === 'text' ? undefined : (asInt64(text) ?? (isNumber ? Number(text) : undefined));
  // A numeric column would round a long text to a double before it compares.
  const wouldRound = isNumeric(column.shape) && number === undefined && isDecimal(text) && !fitsDouble(text);
  return [wouldRound ? undefined : text, number, blob.toString('base64') === text ? blob : undefined].filter(
    (form) => form !== undefined,
  );
}

const WILDCARDS: Record<string, string> = { '%': '*', _: '?' };

/** SQLite's own `like` always ignores the case of ASCII letters. */
const asGlob = (pattern: string): string =>
  pattern.replace(/\\.|[%_*?[]/gs, (part) => own(WILDCARDS, part) ?? part.slice(-1).replace(/[*?[]/, '[$&]'));

export const sqliteValues: ValueSql = {
  read: ({ id }) => id,

  key({ managed }, { id, storage, field, shape }) {
    if (field.type === 'time') return paddedTime(id);
    if (storage === 'moment' && !managed) return sql`metaledger_time(${id})`;
    return shape === 'any' && storage === 'text' ? sql`cast(${id} as text)` : id;
  },

  tieKey: (_table, { id }) => id,

  operand(table, column, value) {
    if (column.field.type === 'time') return paddedTime(sql`${value}`);
    if (column.storage === 'moment') return table.managed ? timeFor(table, value) : sortableTime(value);
    return column.shape === 'any' && column.storage === 'text' ? textOfValue(value) : encode(table, column, value);
  },

  equals(table, column, values) {
    const { id, storage, field } = column;
    if (storage === 'json')
      return sql`${id} is not null and ${isIn(sql`metaledger_json(${id})`, values.map(canonical))}`;
    if (storage !== 'moment' && field.type !== 'time')
      return isIn(
        id,
        values.flatMap((value) => storedForms(table, column, value)),
      );
    return isIn(
      this.key(table, column),
      values.map((value) => this.operand(table, column, value)),
    );
  },

  hasMember: ({ id }, members) => sql`metaledger_has(${id}, ${JSON.stringify(members.map(canonical))})`,
  joinMembers({ id }, alias) {
    const members = sql`json_each(case when json_valid(${id}) then ${id} end)`;
    return sql`left join ${members} as ${alias} on not exists (select 1 from ${members} as others where others.value = ${alias}.value and others.id < ${alias}.id)`;
  },
  hasText: ({ id }, test) =>
    sql`exists (select 1 from json_each(case when json_valid(${id}) then ${id} end) as members where ${test(sql`members.value`)})`,
  text: (value) => sql`(cast(${value} as text) collate binary)`,
  like: (text, pattern, ignoresCase) =>
    sql`${ignoresCase ? sql`metaledger_fold(${text})` : text} glob ${asGlob(pattern)}`,
  alphabetical: (text) => sql`metaledger_alphabetical(${text})`,
  lowerAscii: (text) => sql`lower(${text})`,
  unpack: (pack, key, sqlType) => sql`cast(json_extract(${pack}, ${sql.lit(`$."${key}"`)}) as ${sql.raw(sqlType)})`,
  pack(previous, values) {
    const json = JSON.stringify(values, (_, value: unknown) => (typeof value === 'bigint' ? Number(value) : value));
    return sql`json_patch(coalesce(${previous}, '{}'), ${json})`;
  },
  packedSecrets: (pack) =>
    sql`(select json_group_object(key, value) from json_each(${pack}) where key like '%:secret')`,
  withinBytes: (select) => select,
  lock: () => sql``,
};
