import { DataError } from '@metaledger/databases';
import { addTo, quote } from '@metaledger/json';
import { type Definition, LIMITS, type ObjectBody, Refusal } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import type { Author } from '../columns/given-values';
import type { Row } from '../columns/table';
import { versionOf } from '../columns/versions';
import { RecordDeleter } from '../deleting/record-deleter';
import { type RecordReader, refusedAs } from '../reading/record-reader';
import { atRow, inRow } from '../row-refusals';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { partsOfNew } from '../writing/parts';
import type { Part } from '../writing/preparation';
import { assertDefaultsFit, RecordWriter, type Update } from '../writing/record-writer';
import { type Site, type Step, transact, type Written } from '../writing/steps';
import { type Done, type Operation, Results } from './operation';
import { ifRefused, Owners } from './owners';
import { skipped, upsertStep } from './upsert';

interface Running {
  /** The results of operations in earlier transactions, whose places come first. */
  before?: readonly Done[];
  /** It is rolled back, whatever happens. */
  isTrial?: boolean;
}

class TrialEnded extends Error {}

/** Carries out a tenant's writes of records: one alone, or several in one transaction. */
export class RecordOperations {
  private readonly writer: RecordWriter;
  private readonly owners: Owners;
  /** For each object that has been written, whether its table is managed. */
  private readonly managed = new Map<string, boolean>();

  constructor(
    private readonly tables: Tables,
    private readonly reader: RecordReader,
    sealer: Sealer,
    private readonly author: Author,
  ) {
    this.owners = new Owners(tables, reader);
    this.writer = new RecordWriter(sealer, author);
  }

  /** An object whose records may be written. */
  objectNamed(name: string): ObjectBody {
    return objectOf(this.writable(name));
  }

  /** All or nothing. */
  async createMany(name: string, inputs: readonly unknown[]): Promise<Omit<Written, 'outcome'>> {
    const definition = this.writable(name);
    assertDefaultsFit(objectOf(definition), inputs.length);
    const parts = partsOfNew(this.tables, definition, inputs, true);
    const written = await this.at(parts[0], async (site) => {
      const steps: Step[] = [];
      for (const part of parts) steps.push(await this.writer.creation(site, part));
      return transact(site, steps, async (transaction) => {
        const all: Written[] = [];
        for (const step of steps) all.push(await step.run(transaction));
        return all;
      });
    });
    const records = written.flatMap((one) => one.records);
    await this.reader.complete(definition, records);
    return { records, warnings: written.flatMap(({ warnings }) => warnings).slice(0, LIMITS.findings) };
  }

  /** A deletion by itself may reach into other datasources. */
  async one(operation: Operation): Promise<Done> {
    const { object } = operation;
    const definition = this.writable(object);
    if (operation.action === 'delete') {
      const { id, ifMatch } = operation;
      const tables = await this.owners.tablesToDelete(definition, id, []);
      await new RecordDeleter(tables).delete(tables.served(object), id, this.author, ifMatch).catch(asRestriction);
      return { object, outcome: 'deleted', record: { id }, warnings: [] };
    }
    const written = await this.at({ tables: this.tables, definition }, async (site) => {
      const step = await this.stepFor(site, operation, []);
      return transact(site, [step], (transaction) => step.run(transaction));
    });
    return this.doneOf(object, written);
  }

  /** All or nothing, on one datasource. A refusal has the `index` of its operation. */
  async all(operations: readonly Operation[], { before = [], isTrial }: Running = {}): Promise<Done[]> {
    const definition = this.commonDatasource(operations, before.length);
    if (!definition) return [];
    const steps: Step[] = [];
    let done: Done[] = [];
    const running = this.at({ tables: this.tables, definition }, async (site) => {
      await new Pacer().each(operations, (operation, at) =>
        inRow(before.length + at, async () => steps.push(await this.stepFor(site, operation, operations, at))),
      );
      await transact(site, steps, async (transaction) => {
        const earlier = new Results([...before], this.author.loads === 'seed');
        await new Pacer().each(operations, (operation, at) =>
          inRow(before.length + at, async () => {
            const needed = operation.action === 'upsert' ? operation.ifCreated : undefined;
            const isDue = needed === undefined || earlier.all[needed]?.outcome === 'created';
            const writing = isDue ? (steps[at] as Step).run({ ...transaction, earlier }) : skipped();
            earlier.all.push(
              this.doneOf(
                operation.object,
                await (operation.action === 'delete' ? writing.catch(asRestriction) : writing),
              ),
            );
          }),
        );
        done = earlier.all.slice(before.length);
        if (isTrial) throw new TrialEnded();
      });
    });
    await running.catch((error: unknown) => {
      if (!(error instanceof TrialEnded)) throw error;
    });
    if (!isTrial) for (const step of steps) await step.afterwards?.();
    return done;
  }

  /** Adds the formulas and summaries to the records that were written. */
  async complete(done: readonly Done[]): Promise<void> {
    const byObject = new Map<string, Row[]>();
    for (const { object, record, outcome } of done)
      if (record && outcome !== 'deleted') addTo(byObject, object, record);
    for (const [name, records] of byObject) {
      // The write stands, even if a commit has taken the object away since.
      const definition = this.tables.find(name) && this.tables.served(name);
      if (definition) await this.reader.complete(definition, records);
    }
  }

  private doneOf(object: string, { outcome, records: [record], warnings }: Written): Done {
    const isManaged = this.managed.get(object) ?? true;
    return {
      object,
      outcome,
      record,
      warnings,
      version: record && outcome !== 'deleted' ? versionOf(record, isManaged) : undefined,
    };
  }

  private writable(name: string): Definition {
    const definition = this.tables.served(name);
    this.tables.assertWritable(definition);
    this.managed.set(name, this.tables.isManaged(definition));
    return definition;
  }

  private commonDatasource(operations: readonly Operation[], offset: number): Definition | undefined {
    let first: Definition | undefined;
    const counts = new Map<Definition, number>();
    for (const [at, { object }] of operations.entries()) {
      try {
        const definition = this.writable(object);
        counts.set(definition, (counts.get(definition) ?? 0) + 1);
        if (homeOf(definition) !== homeOf((first ??= definition))) {
          const names = `${quote(objectOf(first).name)} and ${quote(object)}`;
          throw new Refusal(
            'INVALID_REQUEST',
            `A batch is one transaction, and ${names} are in different datasources.`,
          );
        }
      } catch (error) {
        throw atRow(error, offset + at);
      }
    }
    for (const [definition, count] of counts) assertDefaultsFit(objectOf(definition), count);
    return first;
  }

  private at<Result>(
    { tables, definition }: Pick<Part, 'tables' | 'definition'>,
    work: (site: Site) => Promise<Result>,
  ): Promise<Result> {
    return tables.use(definition, (_, connection, datasource) => work({ connection, datasource }));
  }

  /** `batch` has the operations that stand before this one, up to `at`. */
  private async stepFor(site: Site, operation: Operation, batch: readonly Operation[], at = 0): Promise<Step> {
    const { object, ifMatch } = operation;
    const definition = this.tables.served(object);
    const creation = (data: unknown): Promise<Step> =>
      this.writer.creation(site, partsOfNew(this.tables, definition, [data], false)[0]);
    const updating = (owner: string | undefined, data: unknown): Promise<Update> =>
      this.writer.update(site, {
        tables: this.tables.for({ ...this.tables.tenant, rowsOf: owner }),
        definition,
        inputs: [data],
      });
    switch (operation.action) {
      case 'create':
        return creation(operation.data);
      case 'delete': {
        const tables = await this.owners.tablesToDelete(definition, operation.id, batch.slice(0, at));
        return new RecordDeleter(tables).step(site, tables.served(object), operation.id, this.author, ifMatch);
      }
      case 'update': {
        const { id, data } = operation;
        const named = this.owners.named(definition, data);
        // The platform sees every row, but each is judged among those of its own organization.
        const update = await updating((await this.owners.ofRecord(definition, id, batch.slice(0, at))) ?? named, data);
        return { ...update, run: (transaction) => update.run(transaction, id, ifMatch) };
      }
      case 'upsert': {
        const { data, changes } = operation;
        const owner = await this.owners.ofUpsert(definition, operation);
        const update = await updating(owner, changes ?? {});
        // What only a new record needs is no reason to refuse an update.
        const made =
          data === undefined
            ? undefined
            : await Promise.resolve()
                .then(() => creation(data))
                .catch(ifRefused);
        return upsertStep(operation, update, made);
      }
    }
  }
}

const asRestriction = refusedAs((message) => new DataError('DELETE_RESTRICTED', message));
