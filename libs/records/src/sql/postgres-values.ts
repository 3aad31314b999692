import { sql } from 'kysely';
import { isNumeric, jsonOf, type Shape, type Sql } from '@metaledger/datasources';
import { Digits, fitsDouble, printExact } from '@metaledger/json';
import { isNumberText } from '@metaledger/model';
import { asInt64, encode, mapLeaves, textOfValue, timeFor } from '../columns/codec';
import type { Column } from '../columns/table';
import { aliasAt, isIn, paddedTime, type ValueSql } from './conditions';

const UUID = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;
const SMALL: readonly Shape[] = ['integer', 'float', 'boolean', 'date', 'timestamp', 'instant', 'time', 'uuid'];

const isJson = ({ storage, shape, isArray }: Column): boolean =>
  isArray === true || (storage === 'json' && shape !== 'bytes') || shape === 'json';
const isTimeAsText = ({ field, shape }: Column): boolean => field.type === 'time' && shape === 'text';

/** `jsonb` refuses a NUL, which `json` keeps. */
const asJsonb = ({ id, isArray }: Column): Sql =>
  isArray ? sql`to_jsonb(${id})` : sql`replace(${id}::text, ${'\\u0000'}, ${'\\u0001'})::jsonb`;

const asList = (column: Column): Sql =>
  sql`case when jsonb_typeof(${asJsonb(column)}) = 'array' then ${asJsonb(column)} end`;

/** Under the rules of every script, whatever the database's own locale is. */
export const inUnicode = (text: Sql): Sql => sql`((${text}) collate "und-x-icu")`;

/** A read gives a number that a double cannot hold as a string, so such a string may stand for either. */
function jsonForms(value: unknown): string[] {
  const isLong = (part: unknown): part is string =>
    typeof part === 'string' && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(part) && !fitsDouble(part);
  return [
    ...new Set([value, mapLeaves(value, (part) => (isLong(part) ? new Digits(part) : part))].map(printExact)),
  ].map((text) => text.replaceAll('\\u0000', '\\u0001'));
}

export const postgresValues: ValueSql = {
  read({ id, shape, isArray }) {
    if (isArray) return sql`to_json(${id})`;
    if (shape === 'bytes') return sql`translate(encode(${id}, 'base64'), chr(10), '')`;
    // JSON has one form of a time, whatever the session's settings.
    if (shape === 'instant') return sql`to_json(${id} at time zone 'UTC') #>> '{}'`;
    return shape === 'date' || shape === 'timestamp' ? sql`to_json(${id}) #>> '{}'` : id;
  },

  key(_table, column) {
    if (isTimeAsText(column)) return paddedTime(column.id);
    return isJson(column) || column.shape === 'opaque' ? sql`${column.id}::text` : column.id;
  },

  tieKey(table, column) {
    return this.key(table, column);
  },

  operand(table, column, value) {
    const { shape, storage } = column;
    if (isTimeAsText(column)) return paddedTime(sql`${value}::text`);
    if (storage === 'moment')
      return shape === 'date' ? sql`${timeFor(table, value)}::timestamp` : timeFor(table, value);
    const parameter = encode(table, column, value);
    // An integer column would refuse a fraction, or a number too large for it.
    if (shape === 'integer')
      return sql`${parameter}::${sql.raw(asInt64(String(parameter)) === undefined ? 'numeric' : 'bigint')}`;
    return parameter;
  },

  equals(table, column, values) {
    const { id, shape } = column;
    if (isJson(column)) {
      const parsed = column.storage === 'json' ? values : values.map(jsonOf);
      return sql`${asJsonb(column)} = any(${parsed.flatMap(jsonForms)}::jsonb[])`;
    }
    if (shape === 'enum') return isIn(sql`${id}::text`, values.map(textOfValue));
    // A value that the column cannot hold is in no row.
    const fits = (value: unknown): boolean =>
      shape === 'uuid'
        ? UUID.test(String(value))
        : !isNumeric(shape) || typeof value !== 'string' || isNumberText(value);
    return isIn(
      this.key(table, column),
      values.filter(fits).map((value) => this.operand(table, column, value)),
    );
  },

  hasMember(column, members) {
    return sql`exists (select from jsonb_array_elements(${asList(column)}) as members (member) where members.member = any(${members.flatMap(jsonForms)}::jsonb[]))`;
  },

  joinMembers: (column, alias) =>
    sql`left join lateral (select distinct value from jsonb_array_elements_text(${asList(column)})) as ${alias} on true`,
  hasText: (column, test) =>
    sql`exists (select from jsonb_array_elements_text(${asList(column)}) as members (member) where ${test(sql`members.member`)})`,
  text: (value) => sql`((${value})::text collate "C")`,
  like: (text, pattern, ignoresCase) =>
    sql`${ignoresCase ? sql`regexp_replace(upper(lower(${inUnicode(text)})), ${'I\\u0307'}, 'I', 'g')` : text} like ${pattern}`,
  alphabetical: (text) => inUnicode(text),
  lowerAscii: (text) => sql`lower(${text}::text collate "C")`,

  unpack: (pack, key, sqlType) => sql`((${pack} ->> ${sql.lit(key)})::${sql.raw(sqlType)})`,
  pack: (previous, values) =>
    sql`jsonb_strip_nulls(coalesce(${previous}, '{}'::jsonb) || ${JSON.stringify(values)}::jsonb)`,

  packedSecrets: (pack) =>
    sql`(select jsonb_object_agg(key, value) from jsonb_each(${pack}) where key like '%:secret')`,

  withinBytes(select, columns, mostBytes) {
    const names = columns.map((_, at) => sql.id(aliasAt(at)));
    const sizes = columns.flatMap(({ shape, isArray }, at) =>
      SMALL.includes(shape) && !isArray ? [] : sql`coalesce(octet_length(${names[at]}::text), 0)`,
    );
    if (sizes.length === 0) return select;
    const before = sql`sum(${sql.join(sizes, sql` + `)}) over (rows between unbounded preceding and 1 preceding)`;
    return sql`select ${sql.join(names)} from (select *, ${before} as before from (${select}) as page) as sized where coalesce(before, 0) < ${mostBytes}`;
  },

  lock: (strength) => sql.raw(`for ${strength}`),
};
