import type { DataError } from '@metaledger/databases';
import { compareText } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { datasourceOf, itemRef, tenancyOf } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { Done, Operation } from '../batches/operation';
import type { RecordOperations } from '../batches/record-operations';
import type { Asker } from '../queries/asker';
import type { RecordReader } from '../reading/record-reader';
import type { SeedsLoaded } from '../records.replies';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { mayWrite } from '../tables/tenant';
import { ownerOf } from '../writing/ownership';
import { NaturalKeys } from './natural-keys';
import { inSeed, parseSeed, rowOf, type Seed, type SeedRow } from './seed';
import { type Planned, planSeeds } from './seed-plan';

type Report = SeedsLoaded['seeds'][number];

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
    const rows = await this.rowsOf(loaded);
    const plan = await planSeeds(rows, new NaturalKeys(this.tables, this.reader, seeds, rows));
    const done: Done[] = [];
    for (const operations of this.byDatasource(plan)) {
      const results = await this.writes.all(operations, { before: done, isTrial }).catch((error: unknown) => {
        const { row } = plan[(error as DataError).index ?? -1] ?? {};
        throw row ? inSeed(error, row.seed, row.index) : error;
      });
      for (const result of results) done.push(result);
    }
    const outcomes = new Map<SeedRow, 'created' | 'updated' | 'unchanged'>();
    plan.forEach(({ row }, at) => {
      const outcome = done[at]?.outcome;
      if ((outcomes.get(row) ?? 'unchanged') === 'unchanged')
        outcomes.set(row, outcome === 'created' || outcome === 'updated' ? outcome : 'unchanged');
    });
    for (const [{ seed }, outcome] of outcomes) (reports.get(seed) as Report)[outcome]++;
    return [...reports.values()];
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

  /** Those of one datasource come together, unless their lookups need another order. */
  private async rowsOf(seeds: readonly Seed[]): Promise<SeedRow[]> {
    const { tables, asker } = this;
    const [user, org] = [{ id: asker.name }, { id: tables.tenant.organizationId ?? null }];
    const host = { now: asker.now, variables: { os: { user, org }, current_user: user } };
    const homeOfSeed = ({ object }: Seed): string => homeOf(tables.served(object));
    const rows: SeedRow[] = [];
    for (const seed of seeds.toSorted((left, right) => compareText(homeOfSeed(left), homeOfSeed(right)))) {
      const object = objectOf(tables.served(seed.object));
      await new Pacer().each(seed.records, (_, index) => {
        try {
          return Promise.resolve(rows.push(rowOf(seed, index, object, host)));
        } catch (error) {
          throw inSeed(error, seed, index);
        }
      });
    }
    return rows;
  }

  private byDatasource(plan: readonly Planned[]): Operation[][] {
    const runs: { home: string; operations: Operation[] }[] = [];
    for (const { row, operation } of plan) {
      const home = datasourceOf(row.object);
      if (runs.at(-1)?.home !== home) runs.push({ home, operations: [] });
      runs.at(-1)?.operations.push(operation);
    }
    return runs.map(({ operations }) => operations);
  }
}
