import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { DataError, refusedByDatabase } from '@metaledger/databases';
import type { Definition } from '@metaledger/model';
import type { Author } from '../columns/given-values';
import type { Table } from '../columns/table';
import { assertCurrent } from '../columns/versions';
import { rowById } from '../reading/by-id';
import { hasId } from '../sql/comparison';
import { within } from '../sql/scope';
import { idsOf, Selection } from '../sql/selection';
import { MemberTables } from '../tables/member-tables';
import { managedDatasources } from '../tables/stored-tables';
import { homeOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import type { Site, Step, Transaction, Written } from '../writing/steps';
import { WriteGuard } from '../writing/write-guard';
import { DeletionPlan, type Doomed } from './deletion-plan';
import { clearHiddenLookups, hasLookupsTo } from './hidden-lookups';
import {
  assertNoOwnLookups,
  clearOwnLookups,
  clearOwnLookupsIn,
  isOwnLookup,
  organizationsNaming,
} from './organization-lookups';
import { type Referrer, Referrers } from './referrers';
import { sweep } from './sweep';

const WAIT_FOR_DOWN_MS = 150;

/** Deletes a record with all that follows from it. Each datasource's share is one transaction, planned under its locks. */
export class RecordDeleter {
  private readonly referrers: Referrers;

  constructor(private readonly tables: Tables) {
    this.referrers = new Referrers(tables);
  }

  async delete(definition: Definition, id: string, author: Author, ifMatch?: readonly string[]): Promise<void> {
    const { tables } = this;
    tables.assertWritable(definition);
    // Nothing may be cleared for a deletion that is stale from the start.
    if (ifMatch) await this.findRoot(definition, id, ifMatch);
    await this.settleOwnLookups(definition, id, author);
    const elsewhere = this.referrers.leaveDatasource(definition)
      ? await this.clearOtherDatasources(definition, id, author)
      : [];
    let planning: Promise<DeletionPlan> | undefined;
    await this.clearHiddenElsewhere(definition, async () => (await (planning ??= this.plan(definition, id))).doomed);
    await tables.unrestricted.use(definition, (table, connection, datasource) =>
      connection.transaction(undefined, async (db) => {
        const visit = { db, connection, datasource };
        const root = await this.rootOf(visit, definition, table, { id, ifMatch, isLocked: true });
        await this.remove(visit, table, id, new Map([...elsewhere, root]), author);
      }),
    );
  }

  /** Why the records that refer to one would keep it from being deleted. It writes nothing. */
  async obstacleTo(definition: Definition, id: string): Promise<string | undefined> {
    try {
      const { doomed } = await this.plan(definition, id);
      if (this.isConfined)
        for (const theirs of this.otherOrganizations(definition)) await assertNoOwnLookups(theirs, doomed);
      return undefined;
    } catch (error) {
      if (error instanceof DataError && error.code === 'DELETE_RESTRICTED') return error.message;
      throw error;
    }
  }

  /** A deletion as a part of a batch. All of it must be in the batch's transaction, so it changes no other datasource. */
  async step(
    site: Site,
    definition: Definition,
    id: string,
    author: Author,
    ifMatch?: readonly string[],
  ): Promise<Step> {
    const { tables } = this;
    const table = await tables.unrestricted.prepare(site.connection, site.datasource, definition);
    const others = this.otherOrganizations(definition);
    let deleted: Doomed = new Map();
    const run = async ({ visit }: Transaction): Promise<Written> => {
      const root: Doomed = new Map([await this.rootOf(visit, definition, table, { id, ifMatch, isLocked: true })]);
      const { doomed } = await new DeletionPlan(tables, this.referrers, visit).follow(root);
      await assertNoneElsewhere(tables, visit, doomed, () => true);
      for (const theirs of others) {
        await assertNoneElsewhere(theirs, visit, doomed, isOwnLookup);
        await (this.isConfined
          ? assertNoOwnLookups(theirs, doomed, visit)
          : clearOwnLookupsIn(visit, theirs, doomed, author));
      }
      await this.remove(visit, table, id, root, author);
      deleted = doomed;
      return { outcome: 'deleted', records: [{ id }], warnings: [] };
    };
    const afterwards = (): Promise<void> => this.clearHiddenElsewhere(definition, () => Promise.resolve(deleted));
    return { locks: [], crosses: others.length > 0 || this.referrers.leaveDatasource(definition), run, afterwards };
  }

  private async remove(visit: Visit, table: Table, id: string, doomed: Doomed, author: Author): Promise<void> {
    await sweep(this.tables, visit, doomed, author);
    const gone = await visit.db.rows(
      sql`delete from ${table.id} where ${within(table, hasId(table, [id]))} returning 1`,
    );
    if (gone.length === 0 && !table.managed) throw refusedByDatabase('a trigger or a policy kept the row');
  }

  /** Any organization may have added a lookup to a record that is no single organization's. */
  private otherOrganizations(definition: Definition): Tables[] {
    const { tables } = this;
    const { rowsOf } = tables.tenant;
    if (rowsOf !== undefined && tables.isDivided(definition)) return [];
    const others = organizationsNaming(tables, this.referrers.cascadesOf(definition)).filter((one) => one !== rowsOf);
    return others.map((organizationId) => tables.unrestricted.for({ organizationId, rowsOf: organizationId }));
  }

  private async settleOwnLookups(definition: Definition, id: string, author: Author): Promise<void> {
    const others = this.otherOrganizations(definition);
    if (others.length === 0) return;
    const { doomed } = await this.plan(definition, id);
    for (const theirs of others)
      await (this.isConfined ? assertNoOwnLookups(theirs, doomed) : clearOwnLookups(theirs, doomed, author));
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
  private async clearHiddenElsewhere(definition: Definition, findDoomed: () => Promise<Doomed>): Promise<void> {
    const { tables } = this;
    const [{ connections }, objects] = [tables, this.referrers.cascadesOf(definition)];
    const clear = async (name: string): Promise<void> => {
      if (!(await hasLookupsTo(tables, name, objects))) return;
      const doomed = await findDoomed();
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

  /** Only a service of the platform may change other organizations' records. */
  private get isConfined(): boolean {
    return this.tables.tenant.actsBy !== undefined || this.tables instanceof MemberTables;
  }

  private async plan(definition: Definition, id: string): Promise<DeletionPlan> {
    return new DeletionPlan(this.tables, this.referrers).follow(new Map([await this.findRoot(definition, id)]));
  }

  private findRoot(definition: Definition, id: string, ifMatch?: readonly string[]): Promise<[string, Set<string>]> {
    return this.tables.unrestricted.use(definition, (table, connection, datasource) =>
      connection.run((db) => this.rootOf({ db, connection, datasource }, definition, table, { id, ifMatch })),
    );
  }

  /** The record's id as lookups hold it, if the caller may delete it. */
  private async rootOf(
    visit: Visit,
    definition: Definition,
    table: Table,
    { id, ifMatch, isLocked }: { id: string; ifMatch?: readonly string[]; isLocked?: boolean },
  ): Promise<[string, Set<string>]> {
    // Locking an external row needs the right to update it, so that is done only for a precondition.
    const lock = isLocked && (table.managed || ifMatch) ? 'update' : undefined;
    const guard = WriteGuard.of(this.tables, definition, table);
    await guard?.admit(visit, id, 'delete', lock);
    const selection = ifMatch ? Selection.ofAll(table) : Selection.of(table, []);
    const record = selection.decode(await rowById(visit.db, table, selection, id, lock));
    assertCurrent(table, guard?.shown(record) ?? record, ifMatch);
    return [table.object.name, new Set(idsOf([record]))];
  }
}

async function assertNoneElsewhere(
  tables: Tables,
  { datasource }: Visit,
  doomed: Doomed,
  isWanted: (referrer: Referrer) => boolean,
): Promise<void> {
  const isElsewhere = (referrer: Referrer): boolean =>
    homeOf(referrer.holder) !== datasource.name && isWanted(referrer);
  const { matches } = await new DeletionPlan(tables, new Referrers(tables)).lookupsTo(doomed, isElsewhere);
  if (matches.length > 0)
    throw new DataError(
      'DELETE_RESTRICTED',
      'A record in another datasource refers to it, and one transaction cannot change both. Delete it by itself.',
    );
}
