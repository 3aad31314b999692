import type { DataError } from '@metaledger/databases';
import { compareText } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { datasourceOf, itemRef, Refusal, tenancyOf } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import type { Done, Operation } from '../batches/operation';
import type { RecordOperations } from '../batches/record-operations';
import type { Asker } from '../queries/asker';
import type { RecordReader } from '../reading/record-reader';
import type { SeedsLoaded } from '../records.replies';
import { objectOf, type Tables } from '../tables/tables';
import { mayWrite } from '../tables/tenant';
import { ownerOf } from '../writing/ownership';
import { NaturalKeys } from './natural-keys';
import { giveKeys } from './row-keys';
import { inSeed, parseSeed, rowOf, type Seed, type SeedRow } from './seed';
import { type Planned, planSeeds } from './seed-plan';

type Report = SeedsLoaded['seeds'][number];

/** A datasource's share is one transaction, which has a time limit. */
const MOST_RECORDS = 10_000;

const untried = ({ object }: Operation): Done => ({
  object,
  outcome: 'skipped',
  record: { id: 'untried' },
  warnings: [],
});

/** Loads the served seeds of one environment. Each run of rows in one datasource is one transaction. */
export class SeedLoader {
  constructor(
    private readonly tables: Tables,
    private readonly reader: RecordReader,
    private readonly writes: RecordOperations,
    private readonly asker: Asker,
  ) {}

  async load(env: string, isTrial: boolean): Promise<Report[]> {
    const seeds = this.served().filter((seed) => seed.env.some((one) => one === env));
    const reports = new Map(
      seeds.map((seed): [Seed, Report] => [
        seed,
        { name: seed.name, object: seed.object, created: 0, updated: 0, unchanged: 0, skipped: this.whySkipped(seed) },
      ]),
    );
    const loaded = seeds.filter((seed) => reports.get(seed)?.skipped === undefined);
    if (loaded.reduce((sum, { records }) => sum + records.length, 0) > MOST_RECORDS)
      throw new Refusal(
        'INVALID_REQUEST',
        `One load takes ${MOST_RECORDS} records at most. Send more in batches to /data.`,
      );
    const rows = await this.rowsOf(loaded);
    giveKeys(this.tables, rows);
    const plan = await planSeeds(rows, new NaturalKeys(this.tables, this.reader, seeds, rows));
    const done = await this.write(plan, isTrial);
    const outcomes = new Map<SeedRow, 'created' | 'updated' | 'unchanged'>();
    plan.forEach(({ row }, at) => {
      const outcome = done[at]?.outcome;
      if ((outcomes.get(row) ?? 'unchanged') === 'unchanged')
        outcomes.set(row, outcome === 'created' || outcome === 'updated' ? outcome : 'unchanged');
    });
    for (const [{ seed }, outcome] of outcomes) (reports.get(seed) as Report)[outcome]++;
    return [...reports.values()];
  }

  private async write(plan: readonly Planned[], isTrial: boolean): Promise<Done[]> {
    let done: Done[] = [];
    const undone = new Set<string>();
    for (const { home, operations } of this.byDatasource(plan)) {
      // A trial has undone the records that a second run in this datasource would build on.
      const writing = undone.has(home)
        ? Promise.resolve(operations.map(untried))
        : this.writes.all(operations, { references: 'lasting', before: done, isTrial });
      const results = await writing.catch((error: unknown) => {
        const { row } = plan[(error as DataError).index ?? -1] ?? {};
        throw row ? inSeed(error, row.seed, row.index) : error;
      });
      done = done.concat(results);
      if (isTrial) undone.add(home);
    }
    return done;
  }

  private served(): Seed[] {
    const { catalog } = this.tables;
    return [...catalog.names('seed')].sort(compareText).flatMap((name) => {
      const served = projectionOf(ServedMetadataProjection, catalog).find(itemRef('seed', name));
      return served ? parseSeed(name, served.definition.body) : [];
    });
  }

  private whySkipped({ object, records }: Seed): string | undefined {
    const { tables } = this;
    const ref = itemRef('object', object, tables.tenant.organizationId);
    if (!projectionOf(ServedMetadataProjection, tables.catalog).find(ref)) return 'Its object is not served here.';
    const definition = tables.served(object);
    const tenancy = tenancyOf(definition.body);
    if (!tables.isWritable(definition)) return 'Its object is external and read-only.';
    if (tables.tenant.actsBy)
      return mayWrite(tables.tenant, tenancy)
        ? undefined
        : "Its records are the platform's. Load it with no organization.";
    const isOwnerless = tenancy === 'divided' && records.some((record) => ownerOf(record) === undefined);
    return isOwnerless ? 'Its records belong to an organization. Name one.' : undefined;
  }

  private async rowsOf(seeds: readonly Seed[]): Promise<SeedRow[]> {
    const { tables, asker } = this;
    const [user, org] = [{ id: asker.name }, { id: tables.tenant.organizationId ?? null }];
    const host = { now: asker.now, variables: { os: { user, org }, current_user: user } };
    const rows: SeedRow[] = [];
    for (const seed of seeds) {
      const object = objectOf(tables.served(seed.object));
      await inSlices(seed.records.keys(), (index) => {
        try {
          rows.push(rowOf(seed, index, object, host));
        } catch (error) {
          throw inSeed(error, seed, index);
        }
      });
    }
    return rows;
  }

  private byDatasource(plan: readonly Planned[]): { home: string; operations: Operation[] }[] {
    const runs: { home: string; operations: Operation[] }[] = [];
    for (const { row, operation } of plan) {
      const home = datasourceOf(row.object);
      if (runs.at(-1)?.home !== home) runs.push({ home, operations: [] });
      runs.at(-1)?.operations.push(operation);
    }
    return runs;
  }
}
