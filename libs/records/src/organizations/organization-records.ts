import { sql } from 'kysely';
import { keyWithin } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { clearLookup, lookupsByTarget } from '../deleting/hidden-lookups';
import { isIn } from '../sql/conditions';
import { COUNTERS } from '../tables/managed-layout';
import { NameRegistry } from '../tables/name-registry';
import { writtenByAnother } from '../tables/provenance';
import { isAnothers, managedDatasources, type StoredTable, storedTables } from '../tables/stored-tables';
import type { Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';

const ROWS_AT_ONCE = 2000;

/** The rows that organizations have in managed tables, also in those of objects that are deleted. */
export class OrganizationRecords {
  constructor(private readonly tables: Tables) {}

  /** How many each organization has, and the datasources that could not be asked. */
  async count(only?: string): Promise<{ counts: Map<string, number>; unreachable: string[] }> {
    const [counts, unreachable] = [new Map<string, number>(), [] as string[]];
    const countIn = async (visit: Visit): Promise<void> => {
      for (const { id, owner } of await storedTables(visit, this.tables.provenance)) {
        const whose = only === undefined ? sql`<> ''` : sql`= ${only}`;
        const rows = owner
          ? await visit.db.rows(sql`select ${owner}, count(*) from ${id} where ${owner} ${whose} group by 1`)
          : [];
        for (const [organizationId, count] of rows)
          counts.set(String(organizationId), (counts.get(String(organizationId)) ?? 0) + Number(count));
      }
    };
    await Promise.all(
      managedDatasources(this.tables).map((name) =>
        this.tables.visit(name, undefined, countIn).catch((error: unknown) => {
          if (!(error instanceof DataError)) throw error;
          unreachable.push(name);
        }),
      ),
    );
    return { counts, unreachable: unreachable.sort() };
  }

  /** Each batch is a transaction of its own, so other requests go on, and a second run finishes what the first left. */
  async remove(organizationId: string): Promise<number> {
    const datasources = managedDatasources(this.tables);
    const stored = new Map<string, StoredTable[]>();
    for (const name of datasources)
      stored.set(
        name,
        await this.tables.visit(name, undefined, (visit) => storedTables(visit, this.tables.provenance)),
      );
    const lookups = [...stored].map(([name, tables]) => ({ name, byTarget: lookupsByTarget(tables) }));

    let removed = 0;
    for (const [name, tables] of stored) {
      for (const table of tables.filter((one) => one.owner && !isAnothers(one, organizationId))) {
        for (let ids; (ids = await this.nextIds(name, table, organizationId)).length > 0; removed += ids.length) {
          const batch = ids;
          // A row that stays, such as a shared one, must not name one that is gone.
          for (const { name: other, byTarget } of lookups)
            for (const [holder, lookup] of byTarget.get(table.key) ?? [])
              await this.write(other, (visit) => clearLookup(visit, holder, lookup, batch, organizationId));
          await this.write(name, ({ db }) => db.rows(sql`delete from ${table.id} where ${isIn(sql`id`, batch)}`));
        }
      }
      if (tables.length > 0) await this.write(name, (visit) => forget(visit, organizationId));
    }
    return removed;
  }

  private async nextIds(
    datasource: string,
    { key, id, owner, isForeign }: StoredTable,
    organizationId: string,
  ): Promise<string[]> {
    const rows = await this.tables.visit(datasource, undefined, ({ db }) =>
      db.rows(sql`select id from ${id} where ${owner} = ${organizationId} limit ${ROWS_AT_ONCE}`),
    );
    if (isForeign && rows.length > 0) throw writtenByAnother(key, datasource);
    return rows.map(([one]) => String(one));
  }

  private write(name: string, work: (visit: Visit) => Promise<unknown>): Promise<unknown> {
    return this.tables.connections.use(name, (connection, datasource) =>
      connection.transaction(undefined, (db) => work({ db, connection, datasource })),
    );
  }
}

async function forget({ db, connection }: Visit, organizationId: string): Promise<void> {
  await db.rows(
    sql`delete from ${sql.id(connection.schema, COUNTERS)} where object like ${keyWithin(organizationId, '%')}`,
  );
  await new NameRegistry(db, connection).forgetNames(organizationId);
}
