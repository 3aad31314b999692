import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { DataError, refusedByDatabase } from '@metaledger/databases';
import type { Db } from '@metaledger/datasources';
import type { Definition } from '@metaledger/model';
import type { Author } from '../columns/given-values';
import { type Table, within } from '../columns/table';
import { rowById } from '../reading/queries';
import { hasId } from '../sql/comparison';
import { idsOf, Selection } from '../sql/selection';
import { managedDatasources } from '../tables/stored-tables';
import { homeOf, type Tables } from '../tables/tables';
import { DeletionPlan, type Doomed } from './deletion-plan';
import { clearHiddenLookups, hasLookupsTo } from './hidden-lookups';
import { assertNoOwnLookups, clearOwnLookups, organizationsNaming } from './organization-lookups';
import { Referrers } from './referrers';
import { sweep } from './sweep';

const WAIT_FOR_DOWN_MS = 150;

/** Deletes a record with all that follows from it. Each datasource's share is one transaction, planned under its locks. */
export class RecordDeleter {
  private readonly referrers: Referrers;

  constructor(private readonly tables: Tables) {
    this.referrers = new Referrers(tables);
  }

  async delete(definition: Definition, id: string, author: Author): Promise<void> {
    this.tables.assertWritable(definition);
    await this.settleOwnLookups(definition, id, author);
    const elsewhere = this.referrers.leaveDatasource(definition)
      ? await this.clearOtherDatasources(definition, id, author)
      : [];
    await this.clearHiddenElsewhere(definition, id);
    await this.tables.use(definition, (table, connection, datasource) =>
      connection.transaction(undefined, async (db) => {
        const doomed: Doomed = new Map([...elsewhere, await rootOf(db, table, id, true)]);
        await sweep(this.tables, { db, connection, datasource }, doomed, author);
        const gone = await db.rows(sql`delete from ${table.id} where ${within(table, hasId(table, [id]))} returning 1`);
        if (gone.length === 0 && !table.managed) throw refusedByDatabase('a trigger or a policy kept the row');
      }),
    );
  }

  /** Any organization may have added a lookup to a record that is no single organization's. */
  private async settleOwnLookups(definition: Definition, id: string, author: Author): Promise<void> {
    const { tables } = this;
    const { rowsOf, actsBy } = tables.tenant;
    if (rowsOf !== undefined && tables.isDivided(definition)) return;
    const others = organizationsNaming(tables, this.referrers.cascadesOf(definition)).filter((one) => one !== rowsOf);
    if (others.length === 0) return;
    const { doomed } = await this.plan(definition, id);
    for (const organizationId of others) {
      const theirs = tables.for({ organizationId, rowsOf: organizationId });
      await (actsBy ? assertNoOwnLookups(theirs, doomed) : clearOwnLookups(theirs, doomed, author));
    }
  }

  /**
   * These go first, so that a failure never leaves a lookup dangling. A plan across all datasources comes before, so
   * that a restriction refuses the whole. It returns what was deleted there.
   */
  private async clearOtherDatasources(definition: Definition, id: string, author: Author): Promise<Doomed> {
    const { matches, doomed } = await this.plan(definition, id);
    const outside = (datasource: string): Doomed =>
      new Map([...doomed].filter(([name]) => homeOf(this.tables.find(name) ?? definition) !== datasource));
    const others = new Set(matches.map(({ holder }) => homeOf(holder)).filter((name) => name !== homeOf(definition)));
    for (const name of [...others].reverse()) {
      await this.tables.connections.use(name, (connection, datasource) =>
        connection.transaction(undefined, (db) =>
          sweep(this.tables, { db, connection, datasource }, outside(name), author),
        ),
      );
    }
    return outside(homeOf(definition));
  }

  /** No served lookup depends on these datasources, so one that is down does not hold the deletion up. */
  private async clearHiddenElsewhere(definition: Definition, id: string): Promise<void> {
    const { tables } = this;
    const [{ connections }, objects] = [tables, this.referrers.cascadesOf(definition)];
    let planning: Promise<DeletionPlan> | undefined;
    const clear = async (name: string): Promise<void> => {
      if (!(await hasLookupsTo(tables, name, objects))) return;
      const { doomed } = await (planning ??= this.plan(definition, id));
      await connections.use(name, (connection, datasource) =>
        connection.transaction(undefined, (db) => clearHiddenLookups(tables, { db, connection, datasource }, doomed)),
      );
    };
    const others = managedDatasources(tables).filter((name) => name !== homeOf(definition));
    const clearings = others.map((name) => {
      const patience = connections.isDown(name) ? [sleep(WAIT_FOR_DOWN_MS)] : [];
      return Promise.race([clear(name), ...patience]).catch((error: unknown) => {
        if (!(error instanceof DataError)) throw error;
      });
    });
    await Promise.all(clearings);
  }

  private async plan(definition: Definition, id: string): Promise<DeletionPlan> {
    const root = await this.tables.use(definition, (table, connection) =>
      connection.run((db) => rootOf(db, table, id, false)),
    );
    return new DeletionPlan(this.tables, this.referrers).follow(new Map([root]));
  }
}

/** The record's id as lookups hold it. */
async function rootOf(db: Db, table: Table, id: string, isLocked: boolean): Promise<[string, Set<string>]> {
  const selection = Selection.of(table, []);
  // Locking an external row would need the right to update it.
  const cells = await rowById(db, table, selection, id, isLocked && table.managed ? 'update' : undefined);
  return [table.object.name, new Set(idsOf([selection.decode(cells)]))];
}
