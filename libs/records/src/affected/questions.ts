import { sql } from 'kysely';
import type { Sql } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import {
  type Condition,
  every,
  type Field,
  hasChoices,
  isConcealed,
  negation,
  operation,
  OWNER,
  type Query,
  ROOT_ALIAS,
  type Value,
  valueKindOf,
} from '@metaledger/model';
import { type Column, isGlobalKey, type Table, uniqueKeysOf } from '../columns/table';
import { QueryWriter } from '../sql/query-writer';

/** One thing that a change of an object would do to its records, and the query that counts them. */
export interface Question {
  path: string;
  /** It follows the count: "3 records …". */
  says: string;
  hint: string;
  query: Sql;
}

const KEPT = 'Nothing is destroyed, and a rollback shows them again.';
const STAY = 'They stay as they are, and can still be edited in other fields.';

const fieldIn = ({ object }: Table, { name, field }: Column): Value => ({
  kind: 'field',
  source: { alias: ROOT_ALIAS, object },
  name,
  field,
});

const rowsOf = ({ object }: Table, where: Condition): Query => ({
  from: { alias: ROOT_ALIAS, object },
  joins: [],
  where,
});

const counting = (table: Table, where = every()): Sql => new QueryWriter(table).count(rowsOf(table, where));

const isFilled = (table: Table, column: Column): Condition =>
  negation({
    kind: column.storage === 'text' || valueKindOf(column.field) === 'texts' ? 'empty' : 'null',
    value: fieldIn(table, column),
  });

export const recordsHidden = (table: Table, path: string): Question[] =>
  table.isVirtual ? [] : [{ path, says: 'would no longer be served', hint: KEPT, query: counting(table) }];

export function recordsReturning(table: Table, path: string): Question[] {
  const hint = 'They are from an earlier object of this name. Use another name to start empty.';
  return table.isVirtual ? [] : [{ path, says: 'would come back', hint, query: counting(table) }];
}

/** What would happen to the records of a table that stays. */
export function fieldQuestions(before: Table, after: Table): Question[] {
  if (before.managed && before.isVirtual) return [];
  const questions: Question[] = [];
  for (const name of new Set([...Object.keys(before.object.fields), ...Object.keys(after.object.fields)])) {
    const [was, is, path] = [before.columns.get(name), after.columns.get(name), `fields.${name}`];
    const hasMoved = was?.physical !== is?.physical;
    if (was && hasMoved && !was.isAbsent)
      questions.push({
        path,
        says: `would have a value of ${quote(name)} hidden`,
        hint: KEPT,
        query: counting(before, isFilled(before, was)),
      });
    if (is && hasMoved && after.managed && !is.isAbsent) {
      const hint = 'They are from an earlier field of this name. Use another name to start empty.';
      questions.push({
        path,
        says: `would get an old value of ${quote(name)} back`,
        hint,
        query: counting(after, isFilled(after, is)),
      });
    }
    if (is?.field.required && (hasMoved || !was?.field.required))
      questions.push({
        path: `${path}.required`,
        says: `would lack the required ${quote(name)}`,
        hint: STAY,
        query: counting(after, negation(isFilled(after, is))),
      });
    const outside = is && outsideOptions(after, is, hasMoved ? undefined : was?.field);
    if (outside)
      questions.push({
        path: `${path}.options`,
        says: `would have a value of ${quote(name)} that is no option`,
        hint: STAY,
        query: counting(after, outside),
      });
  }
  return [...questions, ...duplicateQuestions(before, after)];
}

function outsideOptions(table: Table, column: Column, was: Field | undefined): Condition | undefined {
  const optionsOf = (field: Field): unknown[] => (field.options ?? []).map(({ value }) => value);
  if (!hasChoices(column.field) || column.isAbsent) return undefined;
  const kept = new Set(optionsOf(column.field));
  const isList = column.storage === 'json';
  const value = fieldIn(table, column);
  if (!was || !hasChoices(was))
    return isList ? undefined : every(isFilled(table, column), negation({ kind: 'among', value, operands: [...kept] }));
  const removed = optionsOf(was).filter((option) => !kept.has(option));
  if (removed.length === 0) return undefined;
  return { kind: isList ? 'member' : 'among', value, operands: removed };
}

function duplicateQuestions(before: Table, after: Table): Question[] {
  const known = new Set(uniqueKeysOf(before.object).map(String));
  const keys = new Map(uniqueKeysOf(after.object).map((key) => [String(key), key]));
  return [...keys].flatMap(([name, key]) => {
    const columns = key.flatMap((field) => after.columns.get(field) ?? []);
    if (
      known.has(name) ||
      columns.length === 0 ||
      columns.some(({ isAbsent, field, parts }) => isAbsent === true || parts !== undefined || isConcealed(field))
    )
      return [];
    const owner = after.isDivided && !isGlobalKey(after.object, key) ? after.columns.get(OWNER) : undefined;
    const groupBy = [...columns, ...(owner ? [owner] : [])].map((column) =>
      column.field.type === 'email' ? operation('lowercase', 'text', fieldIn(after, column)) : fieldIn(after, column),
    );
    const filled = rowsOf(after, every(...columns.map((column) => isFilled(after, column))));
    const groups = new QueryWriter(after).select({ ...filled, groupBy }, sql`count(*) as size`);
    const index = after.object.indexes?.findIndex(({ fields, unique }) => unique && String(fields) === name) ?? -1;
    const path = index < 0 ? `fields.${name}.unique` : `indexes.${index}`;
    return {
      path,
      says: `would share the unique ${key.map(quote).join(' and ')} with another`,
      hint: STAY,
      query: sql`select coalesce(sum(size), 0) from (${groups}) as sizes where size > 1`,
    };
  });
}
