import { sql } from 'kysely';
import { DataError, fieldError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import { isConcealed, operandFlaw } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import { columnFor, inSystemScope, type Row, type Table } from '../columns/table';
import { hasId, holdsSame } from '../sql/comparison';
import { allOf } from '../sql/conditions';
import { belongsTo } from '../sql/scope';
import { Selection } from '../sql/selection';
import { lockOf } from '../writing/mutations';
import type { Update } from '../writing/record-writer';
import type { Step, Transaction, Written } from '../writing/steps';
import type { Operation, Upsert } from './operation';

const SKIPPED: Written = { outcome: 'skipped', records: [], warnings: [] };

/** It looks for the record under its table's lock, so two of them never both create it. */
export function upsertStep(
  { key, changes, ifMatch, ifCreated }: Upsert & Pick<Operation, 'ifMatch'>,
  { update, creation, owner }: { update: Update; creation?: Step | Error; owner?: string },
): Step {
  const { table, guard } = update;
  const made = creation instanceof Error ? undefined : creation;
  return {
    locks: [lockOf(table.placement), ...update.locks, ...(made?.locks ?? [])],
    crosses: update.crosses,
    async run(transaction) {
      if (ifCreated !== undefined && !transaction.earlier?.hasCreated(ifCreated)) return SKIPPED;
      const found = await recordWith(transaction, (await guard?.readable(transaction.visit)) ?? table, key, owner);
      if (found && changes === undefined) return { outcome: 'unchanged', records: [found], warnings: [] };
      if (found) return update.run(transaction, textOfValue(found.id), ifMatch);
      if (ifMatch) throw new DataError('CONCURRENT_UPDATE', 'The record has been deleted since it was read.');
      if (creation instanceof Error) throw creation;
      return creation ? creation.run(transaction) : SKIPPED;
    },
  };
}

async function recordWith(
  { visit, earlier }: Transaction,
  table: Table,
  key: Row,
  owner: string | undefined,
): Promise<Row | undefined> {
  const matches = Object.entries(key).map(([name, given]) => {
    const column = columnFor(table, name);
    const value = earlier?.resolve(given) ?? given;
    if (value === null) return sql`${column.id} is null`;
    if (name === 'id') return hasId(table, [textOfValue(value)]);
    const flaw = isConcealed(column.field)
      ? 'is concealed'
      : operandFlaw(column.field, value, table.managed ? 'managed' : 'untyped', true);
    if (flaw === undefined) return holdsSame(table, column, value);
    throw fieldError('VALIDATION_FAILED', [
      { field: name, code: 'invalid_type', message: `The key ${quote(name)} ${flaw}.` },
    ]);
  });
  // Organizations may have the same natural keys, and the platform sees them all.
  if (table.isDivided && owner !== undefined && key.id === undefined)
    matches.push(belongsTo(inSystemScope(table), owner));
  const [found, other] = await Selection.of(table, []).fetch(visit.db, allOf(matches), sql`limit 2`);
  if (!other) return found;
  const names = Object.keys(key).map(quote).join(' and ');
  throw new DataError(
    'UNIQUE_VIOLATION',
    `Several records of ${quote(table.object.name)} have this ${names}, so it names none of them.`,
  );
}
