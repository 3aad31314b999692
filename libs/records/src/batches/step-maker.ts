import { DataError } from '@metaledger/databases';
import type { Definition } from '@metaledger/model';
import type { Author } from '../columns/given-values';
import { RecordDeleter } from '../deleting/record-deleter';
import { refusedAs } from '../reading/record-reader';
import type { Tables } from '../tables/tables';
import { partsOfNew } from '../writing/parts';
import type { RecordWriter, Update } from '../writing/record-writer';
import type { Site, Step } from '../writing/steps';
import type { Operation } from './operation';
import { ifRefused, type Owners } from './owners';
import { upsertStep } from './upsert';

/** Makes the step that carries out an operation, among the rows of the organization that it concerns. */
export class StepMaker {
  constructor(
    private readonly tables: Tables,
    private readonly owners: Owners,
    private readonly writer: RecordWriter,
    private readonly author: Author,
  ) {}

  /** `earlier` has the operations that stand before this one in its batch. */
  async stepFor(site: Site, operation: Operation, earlier: readonly Operation[]): Promise<Step> {
    const { object, ifMatch } = operation;
    const { owners } = this;
    const definition = this.tables.served(object);
    switch (operation.action) {
      case 'create':
        return this.creation(site, definition, operation.data);
      case 'delete': {
        const tables = await owners.tablesToDelete(definition, operation.id, earlier);
        const step = await new RecordDeleter(tables).step(
          site,
          tables.served(object),
          operation.id,
          this.author,
          ifMatch,
        );
        return { ...step, run: (transaction) => step.run(transaction).catch(asRestriction) };
      }
      case 'update': {
        const { id, data } = operation;
        const named = owners.named(definition, data);
        const update = await this.update(
          site,
          definition,
          (await owners.ofRecord(definition, id, earlier)) ?? named,
          data,
        );
        return { ...update, run: (transaction) => update.run(transaction, id, ifMatch) };
      }
      case 'upsert': {
        const { data, changes } = operation;
        const owner = await owners.ofUpsert(definition, operation);
        const update = await this.update(site, definition, owner, changes ?? {});
        // What only a new record needs is no reason to refuse an update.
        const creation = data === undefined ? undefined : await this.creation(site, definition, data).catch(ifRefused);
        return upsertStep(operation, { update, creation, owner });
      }
    }
  }

  private async creation(site: Site, definition: Definition, data: unknown): Promise<Step> {
    const [part] = partsOfNew(this.tables, definition, [data], { isSeed: this.author.loads === 'seed' });
    return this.writer.creation(site, part);
  }

  /** The platform sees every row, but each is judged among those of its own organization. */
  private update(site: Site, definition: Definition, owner: string | undefined, data: unknown): Promise<Update> {
    return this.writer.update(site, {
      tables: this.tables.for({ ...this.tables.tenant, rowsOf: owner }),
      definition,
      inputs: [data],
    });
  }
}

export const asRestriction = refusedAs((message) => new DataError('DELETE_RESTRICTED', message));
