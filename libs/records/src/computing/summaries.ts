import { codeOf } from '@metaledger/databases';
import { NotComputed, weightOf } from '@metaledger/expressions';
import { addTo, ARITHMETIC, compareNumbers, isNumber, own, Sum } from '@metaledger/json';
import {
  type Condition,
  type Definition,
  every,
  type Field,
  fieldLike,
  fieldOf,
  holdsJson,
  isConcealed,
  NotQueryable,
  type ObjectBody,
  type Rows,
  summarisedBy,
  type Summary,
  totalOf,
} from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { decode, textOfValue } from '../columns/codec';
import type { Table } from '../columns/table';
import type { Planning } from '../queries/planning';
import { isStored } from '../sql/value-writer';
import { objectOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { asOperand, closedRecords, ExactTotal, newRun, type RecordView, toScale } from './record-view';

/** One query's worth of the records that are read. */
export interface Chunk {
  ids: string[];
  table: Table;
  planning: Planning;
  visit: Visit;
}

export type Picker = (rows: Rows, ids: string[]) => Condition;

/** How a summary gets at the records that it adds up. */
export interface Children {
  tables: Tables;
  now: Date;
  inChunks(target: Definition, ids: string[], work: (chunk: Chunk) => Promise<void>): Promise<void>;
  fetch(target: Definition, paths: string[][], ids: string[], where: Picker): Promise<RecordView[]>;
}

interface Total {
  field: Field;
  summary: Summary;
  child: Definition;
  link: string;
  where: Picker;
}

/** A summary's value for each of some records, by their ids. */
export async function summarise(
  reach: Children,
  parent: ObjectBody,
  name: string,
  ids: readonly (string | undefined)[],
): Promise<unknown[] | NotComputed> {
  const field = own(parent.fields, name) as Field;
  const child = reach.tables.find(field.summaryOperations?.object ?? '');
  const { summary, link } = summarisedBy(parent, name, { objectNamed: () => child && objectOf(child) });
  if (!child || reach.tables.isClosed(child)) return closedRecords(child as Definition);
  const where: Picker = (rows, some) =>
    every({ kind: 'names', value: rows.stored(link), ids: some }, rows.filter(summary.filter ?? {}));
  const total = { field, summary, child, link, where };
  const known = [...new Set(ids)].filter((id) => id !== undefined);
  const totals = await totalInDatabase(reach, total, known).catch((error: unknown) => {
    if (!(error instanceof NotQueryable) && codeOf(error) !== 'INVALID_FILTER') throw error;
    return totalHere(reach, total, known);
  });
  const empty = summary.function === 'count' || summary.function === 'sum' ? 0 : null;
  return ids.map((id) => totals.get(id ?? '') ?? empty);
}

async function totalInDatabase(
  reach: Children,
  { field, summary, child, link, where }: Total,
  ids: string[],
): Promise<Map<string, unknown>> {
  const totals = new Map<string, unknown>();
  await reach.inChunks(child, ids, async ({ ids: some, table, planning, visit }) => {
    const { rows } = planning;
    const owner = rows.stored(link);
    if (holdsJson(owner.field)) throw new NotQueryable('One record would count in several groups.');
    const total = totalOf(rows, summary, field.scale);
    const query = rows.query(where(rows, some), { select: [owner, total], groupBy: [owner] });
    const writer = await planning.writer(visit, table);
    // An external column's long numbers are text in a read, and so is their sum.
    const external = !table.managed && summary.function === 'sum' ? table.columns.get(summary.field) : undefined;
    for (const [id = null, cell = null] of await visit.db.rows(writer.select(query))) {
      const value = writer.decode(total, cell);
      const exact = isStored(total)
        ? new ExactTotal(value, asOperand(fieldLike(total), value))
        : external &&
          external.shape !== 'float' &&
          isNumber(value) &&
          new ExactTotal(decode(table, external, textOfValue(value)), value);
      totals.set(textOfValue(writer.decode(owner, id)), value !== null && exact ? exact : value);
    }
  });
  return totals;
}

const LARGEST_WEIGHT = 64;
const TOO_LARGE = new NotComputed('A summary takes no computed value of over 1,000 characters');

/** For a formula, a path or a lookup with which the database cannot add up. */
async function totalHere(
  reach: Children,
  { field, summary, child, link, where }: Total,
  ids: string[],
): Promise<Map<string, unknown>> {
  const path = summary.function === 'count' ? ['id'] : summary.field.split('.');
  const source = fieldOf(objectOf(child), path[0] ?? '');
  if (!source || isConcealed(source)) throw new NotQueryable('The summary cannot read its field.');
  const groups = new Map<string, unknown[]>();
  await inSlices(await reach.fetch(child, [[link], path], ids, where), (view) => {
    const value = view.read(path, 0, newRun(reach.now)) ?? null;
    if (value === null || (value instanceof NotComputed && !value.isOutOfReach)) return;
    const kept = weightOf(value, LARGEST_WEIGHT) > LARGEST_WEIGHT ? TOO_LARGE : value;
    for (const id of new Set([view.values[link]].flat())) addTo(groups, textOfValue(id), kept);
  });
  return new Map([...groups].map(([id, values]) => [id, toScale(addUp(summary.function, values), field)]));
}

function addUp(name: Summary['function'], values: unknown[]): unknown {
  const failure = values.find((value) => value instanceof NotComputed);
  if (failure) return failure;
  if (name === 'count') return values.length;
  const isLess = (left: unknown, right: unknown): boolean =>
    isNumber(left) && isNumber(right) ? compareNumbers(left, right) < 0 : (left as string) < (right as string);
  if (name === 'min' || name === 'max')
    return values.reduce((best, next) => ((name === 'min' ? isLess(next, best) : isLess(best, next)) ? next : best));
  if (!values.every(isNumber)) return new NotComputed('A summary adds up what is not a number');
  const { total } = values.reduce((sum, value) => sum.add(value), new Sum());
  return name === 'avg' ? ARITHMETIC['/'](total, values.length) : total;
}
