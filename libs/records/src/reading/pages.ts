import { sql } from 'kysely';
import { type Cells, jsonOf } from '@metaledger/datasources';
import { Digits, fitsDouble, isDecimal, quote } from '@metaledger/json';
import {
  type Condition,
  every,
  fieldLike,
  holdsJson,
  NotQueryable,
  type Order,
  type Rows,
  searchOf,
  sizeOfQuery,
  valueKindOf,
} from '@metaledger/model';
import type { Chunk } from '../computing/summaries';
import { planned, type Planning } from '../queries/planning';
import { mayBeCut, type Selection } from '../sql/selection';
import { PAGE, type RecordQuery, type SortTerm } from './record-query';

/** A larger filter is not written twice into one statement, which has room for only so many parameters. */
const LARGEST_REPEATED = 1000;

/** The rows of a page, and how many match in all. It ends early, after the row that takes it past its size in bytes. */
export async function findRows(
  { visit, table, planning }: Omit<Chunk, 'ids'>,
  selection: Selection,
  query: RecordQuery,
): Promise<{ rows: Cells[]; total: number }> {
  const matching = planned('INVALID_FILTER', () => planning.rows.query(conditionOf(planning, query)));
  const order = planned('INVALID_SORT', () => orderOf(planning.rows, query.orderBy ?? []));
  const limit = Math.min(query.limit ?? PAGE.usual, PAGE.largest);
  const offset = query.offset ?? 0;
  const ordered = planned('INVALID_SORT', () => planning.rows.query(matching.where, { order, limit, offset }));
  const writer = await planning.writer(visit, table);
  const page = selection.within(PAGE.bytes, writer, ordered);
  // A page that is not full tells the total by itself, so only the last row of a full one has it counted.
  const isCounted = sizeOfQuery(matching) <= LARGEST_REPEATED;
  const count = sql`case when row_number() over () = ${sql.lit(limit)} then (${writer.count(matching)}) end`;
  const rows = await visit.db.rows(isCounted ? sql`select *, ${count} from (${page}) as listed` : page, PAGE.bytes);
  const isLast = !mayBeCut(rows, PAGE.bytes) && rows.length < limit && (rows.length > 0 || offset === 0);
  if (isLast) return { rows, total: offset + rows.length };
  const total = (isCounted ? rows.at(-1)?.at(-1) : null) ?? (await visit.db.rows(writer.count(matching)))[0]?.[0];
  return { rows, total: Number(total) };
}

function conditionOf(
  { rows, setting }: Planning,
  { where, equals = {}, search = '', searchFields }: RecordQuery,
): Condition {
  return every(
    rows.filter(where ?? {}),
    ...Object.entries(equals).map(([path, text]) => rows.filter([path, '=', valueInUrl(rows, path, text)])),
    searchOf(rows, setting, search, searchFields),
  );
}

/** A value from a URL is text, whatever its field holds. */
function valueInUrl(rows: Rows, path: string, text: string): unknown {
  // This is what a client sends when it flattens an operator into a URL.
  if (text === '[object Object]')
    throw new NotQueryable(
      `The filter on ${quote(path)} lost its operator on the way. Send it as JSON in "filter", as a list, or to /query.`,
    );
  const field = fieldLike(rows.valueAt(path));
  const kind = valueKindOf(field);
  const number = text.trim();
  if (kind === 'number' && isDecimal(number)) return fitsDouble(number) ? Number(number) : new Digits(number);
  if (kind === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  const json = holdsJson(field) ? jsonOf(text) : text;
  return kind === 'texts' && !Array.isArray(json) && !field.options?.some(({ value }) => value === json) ? text : json;
}

const orderOf = (rows: Rows, terms: readonly SortTerm[]): Order[] =>
  terms.map(({ field, order, alphabetical }) => ({
    value: rows.valueAt(field),
    isDescending: order === 'desc',
    isAlphabetical: alphabetical,
  }));
