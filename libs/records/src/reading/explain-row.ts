import type { RowAction } from '@metaledger/catalog';
import type { Way } from '@metaledger/model';
import type { Table } from '../columns/table';
import { hasId } from '../sql/comparison';
import { Selection } from '../sql/selection';
import { MemberTables } from '../tables/member-tables';
import { Tables } from '../tables/tables';
import { rowById } from './by-id';

/** Whether a member reaches a record, and for each clause of its access, which of the ways hold for it. */
export interface RowVerdict {
  isReached: boolean;
  clauses: { way: Way; holds: boolean }[][];
  /** Why a record that is reached cannot be deleted all the same. */
  obstacle?: string;
}

/** It asks the database with the very conditions that a read or a write has. */
export function explainRow(tables: Tables, object: string, id: string, action: RowAction): Promise<RowVerdict> {
  const definition = tables.served(object);
  return tables.unrestricted.use(definition, (whole, connection, datasource) =>
    connection.run(async (db) => {
      const visit = { db, connection, datasource };
      await rowById(db, whole, Selection.of(whole, []), id);
      if (!(tables instanceof MemberTables)) return { isReached: true, clauses: [] };
      const isIn = async (table: Table): Promise<boolean> =>
        (await Selection.of(table, []).fetch(db, hasId(table, [id]))).length > 0;
      const clauses: RowVerdict['clauses'] = [];
      for (const ways of tables.accessTo(definition).reach(action)) {
        const clause: RowVerdict['clauses'][number] = [];
        for (const way of ways) {
          const rows = await tables.rowsOf(definition, whole, visit).ofWay(way);
          clause.push({ way, holds: await isIn({ ...whole, member: { whole, rows } }) });
        }
        clauses.push(clause);
      }
      return { isReached: await isIn(await tables.restricted(definition, whole, action, visit)), clauses };
    }),
  );
}
