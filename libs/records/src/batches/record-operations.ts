import { addTo } from '@metaledger/json';
import { LIMITS, type ObjectBody } from '@metaledger/model';
import type { Sealer } from '@metaledger/secrets';
import type { Author } from '../columns/given-values';
import type { Row } from '../columns/table';
import { RecordDeleter } from '../deleting/record-deleter';
import type { RecordReader } from '../reading/record-reader';
import { objectOf, type Tables } from '../tables/tables';
import { partsOfNew } from '../writing/parts';
import type { Part } from '../writing/preparation';
import { assertDefaultsFit, RecordWriter } from '../writing/record-writer';
import { type Site, type Step, transact, type Written } from '../writing/steps';
import { Batch, type BatchOptions } from './batch';
import { type Done, doneOf, type Operation } from './operation';
import { Owners } from './owners';
import { asRestriction, StepMaker } from './step-maker';

/** Carries out a tenant's writes of records: one alone, or several in one transaction. */
export class RecordOperations {
  private readonly writer: RecordWriter;
  private readonly owners: Owners;
  private readonly maker: StepMaker;

  constructor(
    private readonly tables: Tables,
    private readonly reader: RecordReader,
    sealer: Sealer,
    private readonly author: Author,
  ) {
    this.owners = new Owners(tables, reader);
    this.writer = new RecordWriter(sealer, author);
    this.maker = new StepMaker(tables, this.owners, this.writer, author);
  }

  /** An object whose records may be written. */
  objectNamed(name: string): ObjectBody {
    return objectOf(this.tables.writable(name));
  }

  /** All or nothing. */
  async createMany(name: string, inputs: readonly unknown[]): Promise<Omit<Written, 'outcome'>> {
    const definition = this.tables.writable(name);
    assertDefaultsFit(objectOf(definition), inputs.length);
    const parts = partsOfNew(this.tables, definition, inputs, { isBatch: true });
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
    const definition = this.tables.writable(object);
    if (operation.action === 'delete') {
      const { id, ifMatch } = operation;
      const tables = await this.owners.tablesToDelete(definition, id, []);
      await new RecordDeleter(tables).delete(tables.served(object), id, this.author, ifMatch).catch(asRestriction);
      return { object, outcome: 'deleted', record: { id }, warnings: [] };
    }
    const written = await this.at({ tables: this.tables, definition }, async (site) => {
      const step = await this.maker.stepFor(site, operation, []);
      return transact(site, [step], (transaction) => step.run(transaction));
    });
    return doneOf(object, written);
  }

  all(operations: readonly Operation[], options: BatchOptions = {}): Promise<Done[]> {
    return new Batch(this.tables, operations, options).run(this.maker);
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

  private at<Result>(
    { tables, definition }: Pick<Part, 'tables' | 'definition'>,
    work: (site: Site) => Promise<Result>,
  ): Promise<Result> {
    return tables.use(definition, (_, connection, datasource) => work({ connection, datasource }));
  }
}
