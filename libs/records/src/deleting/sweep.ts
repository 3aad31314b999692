import { sql } from 'kysely';
import type { Db } from '@metaledger/datasources';
import { isManaged } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { encode, textOfValue } from '../columns/codec';
import type { Author } from '../columns/given-values';
import type { Column, Row } from '../columns/table';
import { timeAfter } from '../columns/versions';
import { assigning } from '../sql/assignments';
import { hasId } from '../sql/comparison';
import { idsOf } from '../sql/selection';
import type { Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { DeletionPlan, type Doomed, type Match } from './deletion-plan';
import { clearHiddenLookups } from './hidden-lookups';
import { type Referrer, Referrers } from './referrers';

/** Deletes or unlinks, in one datasource, what refers to some records. */
export async function sweep(
  tables: Tables,
  visit: Visit,
  start: Doomed,
  author: Author,
  isFirst?: (referrer: Referrer) => boolean,
): Promise<void> {
  const plan = await new DeletionPlan(tables, new Referrers(tables), visit).follow(start, isFirst);
  for (const match of plan.matches.toReversed()) {
    const { table, rows, behavior } = match;
    if (behavior === 'cascade') await visit.db.rows(sql`delete from ${table.id} where ${hasId(table, idsOf(rows))}`);
    else await unlink(visit.db, match, plan, author);
  }
  if (isManaged(visit.datasource))
    await clearHiddenLookups(tables, visit, isFirst ? followersIn(plan.doomed, start) : plan.doomed);
}

export async function unlink(db: Db, match: Match, plan: DeletionPlan, { name, now }: Author): Promise<void> {
  const { table, column, field } = match;
  const time = match.rows.reduce((latest, row) => timeAfter(row.updated_at, latest), now);
  const stamps = Object.entries({ updated_at: time, updated_by: name }).flatMap(([key, value]): [Column, unknown][] => {
    const stamp = table.columns.get(key);
    return stamp && !stamp.isAbsent ? [[stamp, encode(table, stamp, value)]] : [];
  });
  const set = (rows: readonly Row[], value: unknown): Promise<unknown> => {
    const assignments = assigning(table, [[column, encode(table, column, value)], ...stamps]);
    return db.rows(sql`update ${table.id} set ${assignments} where ${hasId(table, idsOf(rows))}`);
  };
  const [survivors, gone] = [plan.survivors(match), plan.doomed.get(column.field.reference ?? '')];
  if (column.storage !== 'json') await set(survivors, null);
  else
    await new Pacer().each(survivors, (row) =>
      set(
        [row],
        (row[field] as unknown[]).filter((id) => !gone?.has(textOfValue(id))),
      ),
    );
}

/** What a cascade has added to the first records. Those themselves are deleted later, by another sweep. */
const followersIn = (doomed: Doomed, start: Doomed): Doomed =>
  new Map([...doomed].filter(([object]) => !start.has(object)));
