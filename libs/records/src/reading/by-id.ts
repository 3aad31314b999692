import { sql } from 'kysely';
import { DataError } from '@metaledger/databases';
import type { Cells, Db } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import type { Table } from '../columns/table';
import { hasId } from '../sql/comparison';
import type { ValueSql } from '../sql/conditions';
import { valuesOf } from '../sql/dialects';
import type { Selection } from '../sql/selection';

export const noSuchRecord = (object: string, id: string): DataError =>
  new DataError('RECORD_NOT_FOUND', `${quote(object)} has no record ${quote(id)}.`);

/** The one row that has an id. An external table need not have a unique one, and then it names none of them. */
export async function rowById(
  db: Db,
  table: Table,
  selection: Selection,
  id: string,
  lock?: Parameters<ValueSql['lock']>[0],
): Promise<Cells> {
  const locking = lock && !table.isVirtual ? valuesOf(table).lock(lock) : sql``;
  const [row, other] = await db.rows(selection.query(hasId(table, [id]), sql`limit 2 ${locking}`));
  if (other)
    throw new DataError(
      'UNIQUE_VIOLATION',
      `Several rows of ${quote(table.object.name)} have the id ${quote(id)}, so it names none of them.`,
    );
  if (!row) throw noSuchRecord(table.object.name, id);
  return row;
}

/** Whether finding rows by their ids cannot be slow. A member's rules may read any number of other rows. */
export const isQuickToAsk = ({ managed, notWritable, member }: Table): boolean =>
  managed && !notWritable && !member?.rows;
