import { sql } from 'kysely';
import type { Definition } from '@metaledger/catalog';
import { Pacer, refusedByDatabase } from '@metaledger/common';
import type { Db } from '@metaledger/datasources';
import { rowById } from '../reading/queries';
import { hasId } from '../sql/comparison';
import { Selection } from '../sql/selection';
import { encode, textOfValue } from '../tables/codec';
import type { Row, Table } from '../tables/table';
import { homeOf, type Tables, type Visit } from '../tables/tables';
import type { Author } from '../writing/validation';
import { DeletionPlan, type Doomed, type Match } from './deletion-plan';
import { Referrers } from './referrers';

/** Deletes a record with all that follows from it. Each datasource's share is one transaction, planned under its locks. */
export class RecordDeleter {
  private readonly referrers: Referrers;

  constructor(private readonly tables: Tables) {
    this.referrers = new Referrers(tables);
  }

  async delete(definition: Definition, id: string, author: Author): Promise<void> {
    this.tables.assertWritable(definition);
    const elsewhere = this.referrers.leaveDatasource(definition)
      ? await this.clearOtherDatasources(definition, id, author)
      : [];
    await this.tables.use(definition, (table, connection, datasource) =>
      connection.transaction(undefined, async (db) => {
        const doomed: Doomed = new Map([...elsewhere, await rootOf(db, table, id, true)]);
        await this.sweep({ db, connection, datasource }, doomed, author);
        const gone = await db.rows(sql`delete from ${table.id} where ${hasId(table, [id])} returning 1`);
        if (gone.length === 0 && !table.managed) throw refusedByDatabase('a trigger or a policy kept the row');
      }),
    );
  }

  /**
   * These go first, so that a failure never leaves a lookup dangling. A plan across all datasources comes before, so
   * that a restriction refuses the whole. It returns what was deleted there.
   */
  private async clearOtherDatasources(definition: Definition, id: string, author: Author): Promise<Doomed> {
    const root = await this.tables.use(definition, (table, connection) =>
      connection.run((db) => rootOf(db, table, id, false)),
    );
    const { matches, doomed } = await new DeletionPlan(this.tables, this.referrers).follow(new Map([root]));
    const outside = (datasource: string): Doomed =>
      new Map([...doomed].filter(([name]) => homeOf(this.tables.find(name) ?? definition) !== datasource));
    const others = new Set(matches.map(({ holder }) => homeOf(holder)).filter((name) => name !== homeOf(definition)));
    for (const name of [...others].reverse()) {
      await this.tables.connections.use(name, (connection, datasource) =>
        connection.transaction(undefined, (db) => this.sweep({ db, connection, datasource }, outside(name), author)),
      );
    }
    return outside(homeOf(definition));
  }

  /** Deletes or unlinks, in one datasource, what refers to some records. */
  private async sweep(visit: Visit, start: Doomed, author: Author): Promise<void> {
    const plan = await new DeletionPlan(this.tables, this.referrers, visit).follow(start);
    for (const match of plan.matches.toReversed()) {
      const { table, rows, behavior } = match;
      if (behavior === 'cascade') await visit.db.rows(sql`delete from ${table.id} where ${hasId(table, idsOf(rows))}`);
      else await unlink(visit.db, match, plan, author);
    }
  }
}

const idsOf = (rows: readonly Row[]): string[] => rows.map(({ id }) => textOfValue(id));

/** The record's id as lookups hold it. */
async function rootOf(db: Db, table: Table, id: string, isLocked: boolean): Promise<[string, Set<string>]> {
  const selection = Selection.of(table, []);
  // Locking an external row would need the right to update it.
  const cells = await rowById(db, table, selection, id, isLocked && table.managed ? 'update' : undefined);
  return [table.object.name, new Set(idsOf([selection.decode(cells)]))];
}

async function unlink(db: Db, match: Match, plan: DeletionPlan, { name, now }: Author): Promise<void> {
  const { table, column, field } = match;
  const stamps = Object.entries({ updated_at: now, updated_by: name }).flatMap(([key, value]) => {
    const stamp = table.columns.get(key);
    return stamp && !stamp.isAbsent ? sql`${stamp.id} = ${encode(table, stamp, value)}` : [];
  });
  const set = (rows: readonly Row[], value: unknown): Promise<unknown> => {
    const assignments = [sql`${column.id} = ${encode(table, column, value)}`, ...stamps];
    return db.rows(sql`update ${table.id} set ${sql.join(assignments)} where ${hasId(table, idsOf(rows))}`);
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
