import { Memo } from '@metaledger/catalog';
import { DataError, fieldError, type FieldFlaw } from '@metaledger/databases';
import { type Definition, isConcealed, isLookup, LIMITS } from '@metaledger/model';
import { inSlices } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import { conceal } from '../columns/codec';
import { isSameValue } from '../columns/exact-values';
import type { Author } from '../columns/given-values';
import { type Column, isBlank, type Row, type Table } from '../columns/table';
import { objectsRead } from '../computing/objects-read';
import { RelatedRecords } from '../computing/related-records';
import type { Asker } from '../queries/asker';
import { atRow, inRowNow } from '../row-refusals';
import { violationsIn } from '../rules/batch-violations';
import { RecordRules } from '../rules/record-rules';
import { flawsOf, type Values, valuesFor } from '../rules/value-checks';
import { homeOf, objectOf, type Tables } from '../tables/tables';
import { LookupCheck } from './lookups';
import { lockOf, needsTurn } from './mutations';
import type { Site, Step, Transaction } from './steps';
import { WriteGuard } from './write-guard';

/** Some records of a write that are all judged as one tenant sees things. */
export interface Part {
  tables: Tables;
  definition: Definition;
  inputs: readonly unknown[];
  /** In a batch, the place of its first record. */
  offset?: number;
}

const takesId = ({ field, storage }: Column): boolean => isLookup(field) || storage === 'text' || storage === 'number';

const readByRules = new Memo<Definition[]>(10_000);

/** The values of a part, with all that is found out about them ahead of the transaction. It judges them inside it. */
export class Preparation {
  readonly batch: Values[] = [];

  readonly guard?: WriteGuard;
  /** The objects whose records its rules read. */
  private readonly read: Definition[];
  private readonly sealed = new Map<string, string>();
  private lookups?: LookupCheck;

  private constructor(
    private readonly part: Part,
    readonly table: Table,
    private readonly author: Author,
  ) {
    const tables = part.tables.unrestricted;
    this.guard = WriteGuard.of(part.tables, part.definition, table);
    const { object } = table;
    const { needs } = RecordRules.of(object, tables.functions);
    const key = `${object.name} ${tables.tenant.organizationId ?? ''} ${tables.tenant.rowsOf ?? ''}`;
    const readsOthers = needs.links.size + needs.summaries.length > 0;
    this.read = readsOthers
      ? readByRules.get(tables.catalog, key, () => objectsRead(tables, this.asker, object, needs))
      : [];
  }

  static async of(
    { connection, datasource }: Site,
    part: Part,
    creating: boolean,
    author: Author,
    sealer: Sealer,
  ): Promise<Preparation> {
    const { tables, definition, inputs } = part;
    const table = await tables.unrestricted.prepare(connection, datasource, definition);
    if (table.notWritable) throw table.notWritable;
    const ready = new Preparation(part, table, author);
    const { batch, sealed } = ready;
    await inSlices(inputs, (input) =>
      batch.push(inRowNow(ready.placeOf(batch.length), () => valuesFor(table, input, creating, author))),
    );
    // Hashing is slow, so it comes before the transaction.
    for (const [at, values] of batch.entries())
      for (const [column, value] of values)
        if (isConcealed(column.field) && typeof value === 'string')
          sealed.set(`${at} ${column.name}`, await conceal(sealer, table, column, value));
    ready.lookups = new LookupCheck(tables, table, batch);
    await ready.lookups.lookElsewhere();
    return ready;
  }

  /** Whether a record's rules may read another record of the same batch. */
  get readsOwnObject(): boolean {
    return this.read.some((other) => objectOf(other).name === this.table.object.name);
  }

  placeOf(at: number): number | undefined {
    return this.part.offset === undefined ? undefined : this.part.offset + at;
  }

  /** A write whose rules read other records takes turns with all such writes that read or write the same objects. */
  needs({ datasource }: Site, creating: boolean): Omit<Step, 'run'> {
    const { table, batch, read } = this;
    const placements = read.map((other) => this.part.tables.placements.of(other).placement);
    const hasTurn = read.length > 0 || needsTurn(table, batch, creating);
    return {
      locks: hasTurn ? [table.placement, ...placements].map(lockOf) : [],
      isBrief: table.managed && batch.length === 1 && !this.guard,
      crosses: read.some((other) => homeOf(other) !== datasource.name),
    };
  }

  /** Gives the batch with its references filled in, and locks the records that it names. */
  async begin({ visit, earlier }: Transaction): Promise<Values[]> {
    const batch = earlier
      ? this.batch.map(
          (values) =>
            new Map([...values].map(([column, value]) => [column, takesId(column) ? earlier.resolve(value) : value])),
        )
      : this.batch;
    // A delete locks a parent and then its children. The same order here keeps the two from a deadlock.
    await this.lookups?.lookWithin(visit, batch);
    return batch;
  }

  /** A new record's defaults are not the member's doing. */
  assertMayCreate(batch: readonly Values[]): void {
    const { guard, table, author } = this;
    if (!guard) return;
    const defaults = valuesFor(table, {}, true, author);
    batch.forEach((values, at) => {
      const isDefault = (column: Column, value: unknown): boolean =>
        defaults.has(column) ? isSameValue(column, value, defaults.get(column)) : isBlank(value);
      const given = new Map([...values].filter(([column, value]) => !isDefault(column, value)));
      inRowNow(this.placeOf(at), () => guard.assertMayWrite(values, given, true));
    });
  }

  assertValid({ earlier }: Transaction, batch: readonly Values[], previous?: Row): void {
    const flaws = batch.map((values) => {
      const own = flawsOf(this.table, values, !previous, this.author);
      const unfound = this.lookups?.flawsOf(values, earlier, previous) ?? [];
      return [...own, ...unfound.filter(({ field }) => !own.some((flaw) => flaw.field === field))];
    });
    this.refuse(this.placed(flaws, 0));
  }

  /** Throws for a rule that refuses some records, the first of which is at `from`, and returns the warnings. */
  async judge(
    { visit, time }: Transaction,
    batch: readonly Values[],
    from: number,
    previous?: Row,
  ): Promise<FieldFlaw[]> {
    const related = new RelatedRecords(this.part.tables.unrestricted, this.asker, visit);
    const violations = this.placed(
      await violationsIn(related, this.table, batch, { author: this.author, time }, previous),
      from,
    );
    const listed = (isError: boolean): FieldFlaw[] =>
      violations.flatMap(({ isError: is, ...flaw }) => (is === isError ? flaw : []));
    this.refuse(listed(true));
    return listed(false);
  }

  /** The values as they are stored: with passwords hashed and secrets sealed. */
  concealed(values: Values, at: number): Values {
    if (this.sealed.size === 0) return values;
    return new Map([...values].map(([column, value]) => [column, this.sealed.get(`${at} ${column.name}`) ?? value]));
  }

  /** No caller can choose the zone in which a rule counts its days. */
  private get asker(): Asker {
    return { name: this.author.name, now: new Date(this.author.now), timezone: 'UTC' };
  }

  private placed<Flaw>(byRecord: readonly (readonly Flaw[])[], from: number): Flaw[] {
    return byRecord.flatMap((flaws, at) => {
      const index = this.placeOf(from + at);
      return flaws.map((flaw) => (index === undefined ? flaw : { ...flaw, index }));
    });
  }

  private refuse(flaws: readonly FieldFlaw[]): void {
    const [first] = flaws;
    if (!first) return;
    // The message is about the row that `index` names, and `fields` has those of every row.
    const { message } = fieldError(
      'VALIDATION_FAILED',
      flaws.filter(({ index }) => index === first.index),
    );
    throw atRow(new DataError('VALIDATION_FAILED', message, flaws.slice(0, LIMITS.findings)), first.index);
  }
}
