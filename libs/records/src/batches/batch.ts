import { quote } from '@metaledger/json';
import { type Definition, Refusal } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import { inRow, inRowNow } from '../row-refusals';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { lockOf } from '../writing/mutations';
import { assertDefaultsFit } from '../writing/record-writer';
import { type Step, transact, type Transaction } from '../writing/steps';
import { type Done, doneOf, type Operation, Results } from './operation';
import type { StepMaker } from './step-maker';

export interface BatchOptions {
  /** Set if a value may be `{"$ref": n}`. With `lasting`, no operation deletes a record that another names. */
  references?: 'checked' | 'lasting';
  /** The results of operations in earlier transactions, whose places come first. */
  before?: readonly Done[];
  /** It is rolled back, whatever happens. */
  isTrial?: boolean;
}

class TrialEnded extends Error {
  constructor(readonly done: Done[]) {
    super();
  }
}

/** Some operations on one datasource, which are all done or none. A refusal has the `index` of its operation. */
export class Batch {
  private readonly offset: number;

  constructor(
    private readonly tables: Tables,
    private readonly operations: readonly Operation[],
    private readonly options: BatchOptions,
  ) {
    this.offset = options.before?.length ?? 0;
  }

  async run(maker: StepMaker): Promise<Done[]> {
    const [first] = this.definitions();
    if (!first) return [];
    const steps: Step[] = [];
    try {
      const done = await this.tables.use(first, async (_, connection, datasource) => {
        const site = { connection, datasource };
        await this.each(async (operation, at) =>
          steps.push(this.inTurn(operation, await maker.stepFor(site, operation, this.before(at)))),
        );
        return transact(site, steps, (transaction) => this.inside(transaction, steps));
      });
      for (const step of steps) await step.afterwards?.();
      return done;
    } catch (error) {
      if (error instanceof TrialEnded) return error.done;
      throw error;
    }
  }

  private async inside(transaction: Transaction, steps: readonly Step[]): Promise<Done[]> {
    const { references, before = [], isTrial } = this.options;
    const results = new Results([...before], references === 'lasting');
    const earlier = references && results;
    await this.each(async ({ object }, at) =>
      results.all.push(doneOf(object, await (steps[at] as Step).run({ ...transaction, earlier }))),
    );
    const done = results.all.slice(this.offset);
    if (isTrial) throw new TrialEnded(done);
    return done;
  }

  private each(work: (operation: Operation, at: number) => Promise<unknown>): Promise<void> {
    return new Pacer().each(this.operations, (operation, at) => inRow(this.offset + at, () => work(operation, at)));
  }

  private before(at: number): Operation[] {
    const { action } = this.operations[at] as Operation;
    return action === 'update' || action === 'delete' ? this.operations.slice(0, at) : [];
  }

  /** Two batches that lock the same rows in different orders would deadlock, so they take turns at each table. */
  private inTurn({ object, action }: Operation, step: Step): Step {
    if (action === 'create' || this.operations.length === 1) return step;
    return { ...step, locks: [...step.locks, lockOf(this.tables.placements.of(this.tables.served(object)).placement)] };
  }

  private definitions(): Definition[] {
    const counts = new Map<Definition, number>();
    this.operations.forEach(({ object }, at) => {
      inRowNow(this.offset + at, () => {
        const definition = this.tables.writable(object);
        const [first = definition] = counts.keys();
        counts.set(definition, (counts.get(definition) ?? 0) + 1);
        if (homeOf(definition) === homeOf(first)) return;
        const names = `${quote(objectOf(first).name)} and ${quote(object)}`;
        throw new Refusal('INVALID_REQUEST', `A batch is one transaction, and ${names} are in different datasources.`);
      });
    });
    for (const [definition, count] of counts) assertDefaultsFit(objectOf(definition), count);
    return [...counts.keys()];
  }
}
