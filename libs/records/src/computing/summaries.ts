import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import type { Db, Sql } from '@metaledger/datasources';
import { NotComputed, weightOf } from '@metaledger/expressions';
import { addTo, own, quote } from '@metaledger/json';
import {
  type Definition,
  fieldOf,
  isComputed,
  isConcealed,
  type ObjectBody,
  relationshipOf,
  valueKindOf,
} from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import { decode, textOfValue } from '../columns/codec';
import { type Table, within } from '../columns/table';
import { columnFor, FilterCompiler } from '../reading/filter';
import { namesAny, valuesOf } from '../sql/comparison';
import { allOf } from '../sql/conditions';
import { objectOf, type Tables } from '../tables/tables';
import { asOperand, closedRecords, ExactTotal, newRun, type RecordView } from './record-view';

/** How a summary gets at the records that it adds up. */
export interface Reach {
  tables: Tables;
  now: Date;
  inChunks(
    target: Definition,
    ids: string[],
    work: (db: Db, table: Table, chunk: string[]) => Promise<void>,
  ): Promise<void>;
  fetch(target: Definition, paths: string[][], ids: string[], where: Total['where']): Promise<RecordView[]>;
}

/** A summary's value for each of some records, by their ids. */
export async function summarise(
  reach: Reach,
  parent: ObjectBody,
  name: string,
  ids: readonly (string | undefined)[],
): Promise<unknown[] | NotComputed> {
  const summary = own(parent.fields, name)?.summaryOperations;
  const child = summary && reach.tables.find(summary.object);
  const link = child && relationshipOf(objectOf(child), parent.name, summary.relationshipField);
  const linkField = child && link !== undefined ? fieldOf(objectOf(child), link) : undefined;
  if (!child || link === undefined || !linkField || (linkField.reference ?? parent.name) !== parent.name)
    return new NotComputed(`The summary ${quote(name)} has no lookup to follow`);
  if (reach.tables.isClosed(child)) return closedRecords(child);
  const path = summary.function === 'count' ? ['id'] : summary.field.split('.');
  const field = fieldOf(objectOf(child), path[0] ?? '');
  if (!field || isConcealed(field) || isConcealed(linkField))
    return new NotComputed(`The summary ${quote(name)} cannot read its field`);

  const where = (table: Table, ids: string[]): Sql =>
    allOf([
      namesAny(table, columnFor(table, link, 'INVALID_FIELD'), ids),
      new FilterCompiler(table).compile(summary.filter ?? {}),
    ]);
  const isStored = path.length === 1 && !isComputed(field) && valueKindOf(linkField) !== 'texts';
  const operation: Total = { child, link, path, where, name: summary.function };
  const totals = await (isStored ? totalInDatabase : totalHere)(
    reach,
    operation,
    [...new Set(ids)].filter((id) => id !== undefined),
  );
  const empty = summary.function === 'count' || summary.function === 'sum' ? 0 : null;
  return ids.map((id) => totals.get(id ?? '') ?? empty);
}

async function totalInDatabase(
  reach: Reach,
  { child, link, path, where, name }: Total,
  ids: string[],
): Promise<Map<string, unknown>> {
  const totals = new Map<string, unknown>();
  await reach.inChunks(child, ids, async (db, table, chunk) => {
    const [values, owner] = [valuesOf(table), columnFor(table, link, 'INVALID_FIELD')];
    const column = name === 'count' ? undefined : columnFor(table, path[0] ?? '', 'INVALID_FIELD');
    const isExtreme = name === 'min' || name === 'max';
    if (column && column.storage !== 'number' && !isExtreme)
      throw new DataError('INVALID_FIELD', `${quote(column.name)} is not a number.`);
    const total = column
      ? values.read({ ...column, id: sql`${sql.raw(name)}(${values.key(table, column)})` })
      : sql`count(*)`;
    const rows = await db.rows(
      sql`select ${values.read(owner)}, ${total} from ${table.id} as t where ${within(table, where(table, chunk))} group by ${owner.id}`,
    );
    for (const [id = null, cell = null] of rows) {
      // A managed column holds doubles, so its sum has no more digits than one.
      const isExact = column && cell !== null && (isExtreme || (name === 'sum' && !table.managed));
      const read = isExact ? decode(table, column, cell) : cell === null ? null : Number(cell);
      const value = isExact ? new ExactTotal(read, asOperand(column.field, read)) : read;
      totals.set(textOfValue(decode(table, owner, id)), value);
    }
  });
  return totals;
}

const LARGEST_WEIGHT = 64;
const TOO_LARGE = new NotComputed('A summary takes no computed value of over 1,000 characters');

/** For a formula, or a path through a lookup, which the database cannot add up. */
async function totalHere(
  reach: Reach,
  { child, link, path, where, name }: Total,
  ids: string[],
): Promise<Map<string, unknown>> {
  const groups = new Map<string, unknown[]>();
  await inSlices(await reach.fetch(child, [[link], path], ids, where), (view) => {
    const value = view.read(path, 0, newRun(reach.now)) ?? null;
    if (value === null || (value instanceof NotComputed && !value.isOutOfReach)) return;
    const kept = weightOf(value, LARGEST_WEIGHT) > LARGEST_WEIGHT ? TOO_LARGE : value;
    for (const id of [view.values[link]].flat()) addTo(groups, textOfValue(id), kept);
  });
  return new Map([...groups].map(([id, values]) => [id, totalOf(name, values)]));
}

interface Total {
  child: Definition;
  link: string;
  path: string[];
  name: 'count' | 'sum' | 'min' | 'max' | 'avg';
  where: (table: Table, ids: string[]) => Sql;
}

function totalOf(name: Total['name'], values: unknown[]): unknown {
  const failure = values.find((value) => value instanceof NotComputed);
  if (failure) return failure;
  const numbers = values as number[];
  if (name === 'count') return values.length;
  if (name === 'min' || name === 'max')
    return numbers.reduce((best, next) => ((name === 'min' ? next < best : next > best) ? next : best));
  if (!values.every(Number.isFinite)) return new NotComputed('A summary adds up what is not a number');
  return numbers.reduce((sum, next) => sum + next) / (name === 'avg' ? values.length : 1);
}
