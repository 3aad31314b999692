import { Mutex } from 'async-mutex';
import { DataError, fieldError, type FieldFlaw } from '@metaledger/databases';
import type { Db } from '@metaledger/datasources';
import { type Definition, isConcealed, LIMITS, type ObjectBody, tenancyOf } from '@metaledger/model';
import { inSlices, Pacer } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import { conceal } from '../columns/codec';
import { isSameValue, withNumbersKept } from '../columns/exact-values';
import type { Author } from '../columns/given-values';
import type { Column, Row, Table } from '../columns/table';
import { leavesDatasource, RelatedRecords } from '../computing/related-records';
import { rowById } from '../reading/queries';
import { violationsIn } from '../rules/batch-violations';
import { RecordRules } from '../rules/record-rules';
import { flawsOf, type Values, valuesFor } from '../rules/value-checks';
import { Selection } from '../sql/selection';
import { objectOf, type Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';
import { namingFields } from './blame';
import { LookupCheck } from './lookups';
import { insertRecord, lockFor, updateRecord, withGenerated } from './mutations';
import { assertStaysWithOwner } from './ownership';

export interface Written {
  records: Row[];
  /** The violations of rules whose severity is below `error`. */
  warnings: FieldFlaw[];
}

/** Some records of a write that are all judged as one tenant sees things. */
export interface Part {
  tables: Tables;
  definition: Definition;
  inputs: readonly unknown[];
  /** In a batch, the place of its first record. */
  offset?: number;
}

/** What is found out about a part ahead of the transaction. */
interface Ready extends Pick<Part, 'tables' | 'offset'> {
  table: Table;
  batch: Values[];
  lookups: LookupCheck;
  /** Gives the values as they are stored: with passwords hashed and secrets sealed. */
  concealed: (values: Values, at: number) => Values;
}

interface Underway extends Omit<Ready, 'batch'> {
  visit: Visit;
  author: Author;
}

/** Creates and updates records. All that a write is judged by is read in its own transaction. */
export class RecordWriter {
  /** Two transactions that each wait for the other's datasource would never end, so such writes take turns. */
  private readonly crossing = new Mutex();

  constructor(private readonly sealer: Sealer) {}

  /** All or nothing. */
  create(parts: readonly [Part, ...Part[]], author: Author): Promise<Written> {
    assertDefaultsFit(objectOf(parts[0].definition), parts.flatMap(({ inputs }) => inputs).length);
    return this.write(parts, true, author, async (underway, batch) => {
      const { visit, table, concealed } = underway;
      assertValid(underway, batch);
      const [whole, records, pacer] = [[] as Values[], [] as Row[], new Pacer()];
      await pacer.each(batch, async (values) => whole.push(await withGenerated(visit.db, table, values, author)));
      const warnings = await this.judge(underway, whole);
      await pacer.each(whole, async (values, at) =>
        records.push(await insertRecord(visit.db, table, concealed(values, at))),
      );
      return { records, warnings };
    });
  }

  /** Only the values that change are judged and written, so a record that was read can always be sent back. */
  update(part: Part, id: string, author: Author): Promise<Written> {
    return this.write([part], false, author, async (underway, [sent = new Map<Column, unknown>()]) => {
      const { visit, table, concealed } = underway;
      const selection = Selection.ofAll(table);
      const cells = await rowById(visit.db, table, selection, id, 'no key update');
      const previous = selection.decode(cells);
      const changes: Values = new Map();
      for (const [column, value] of sent) {
        if (isSameValue(column, value, previous[column.name])) continue;
        changes.set(
          column,
          column.storage === 'json' ? withNumbersKept(value, selection.cellOf(cells, column)) : value,
        );
      }
      if (table.isDivided || tenancyOf(table.object) === 'shared')
        assertStaysWithOwner(
          previous,
          [...changes.keys()].map(({ name }) => name),
        );
      assertValid(underway, [changes], previous);
      const warnings = await this.judge(underway, [changes], previous);
      const hasWork = changes.size > 0 || table.managed;
      return {
        records: [hasWork ? await updateRecord(visit.db, table, id, concealed(changes, 0), author) : previous],
        warnings,
      };
    });
  }

  /** All parts are of one table, and are written in one transaction. */
  private write(
    parts: readonly [Part, ...Part[]],
    creating: boolean,
    author: Author,
    work: (underway: Underway, batch: Values[]) => Promise<Written>,
  ): Promise<Written> {
    const [{ tables, definition }] = parts;
    tables.assertWritable(definition);
    return tables.use(definition, async (first, connection, datasource) => {
      if (first.notWritable) throw first.notWritable;
      const ready: Ready[] = [];
      for (const part of parts) {
        const table = part === parts[0] ? first : await part.tables.prepare(connection, datasource, part.definition);
        ready.push(await this.ready(part, table, creating, author));
      }
      const inside = async (db: Db): Promise<Written> => {
        const [visit, written] = [{ db, connection, datasource }, { records: [], warnings: [] } as Written];
        for (const { batch, ...part } of ready) {
          // A delete locks a parent and then its children. The same order here keeps the two from a deadlock.
          await part.lookups.lookWithin(visit);
          const { records, warnings } = await work({ ...part, visit, author }, batch);
          written.records.push(...records);
          written.warnings.push(...warnings);
        }
        return written;
      };
      const lock = ready.map(({ table, batch }) => lockFor(table, batch, creating)).find(Boolean);
      const all = ready.flatMap(({ batch }) => batch);
      try {
        const { needs } = RecordRules.of(first.object);
        const readsOthers = needs.links.size + needs.summaries.length > 0;
        if (first.managed && lock === undefined && all.length === 1 && !readsOthers)
          return await connection.briefTransaction(inside);
        const transact = (): Promise<Written> => connection.transaction(lock, inside);
        const crosses = readsOthers && leavesDatasource(tables, datasource.name, first.object, needs);
        return await (crosses ? this.crossing.runExclusive(transact) : transact());
      } catch (error) {
        throw namingFields(error, all);
      }
    });
  }

  private async ready(
    { tables, inputs, offset }: Part,
    table: Table,
    creating: boolean,
    author: Author,
  ): Promise<Ready> {
    const batch: Values[] = [];
    await inSlices(inputs, (input) => batch.push(valuesFor(table, input, creating, author)));
    const concealed = await this.conceal(table, batch);
    const lookups = new LookupCheck(tables, table, batch);
    await lookups.lookElsewhere();
    return { tables, table, offset, batch, concealed, lookups };
  }

  /** Hashing is slow, so it comes before the transaction. */
  private async conceal(table: Table, batch: readonly Values[]): Promise<Underway['concealed']> {
    const stored = new Map<string, string>();
    for (const [at, values] of batch.entries())
      for (const [column, value] of values)
        if (isConcealed(column.field) && typeof value === 'string')
          stored.set(`${at} ${column.name}`, await conceal(this.sealer, table, column, value));
    return (values, at) =>
      stored.size === 0
        ? values
        : new Map([...values].map(([column, value]) => [column, stored.get(`${at} ${column.name}`) ?? value]));
  }

  /** Throws for a rule that refuses the write, and returns the warnings. */
  private async judge(
    { visit, tables, table, author, offset }: Underway,
    batch: readonly Values[],
    previous?: Row,
  ): Promise<FieldFlaw[]> {
    const related = new RelatedRecords(tables, new Date(author.now), visit);
    const violations = placed(await violationsIn(related, table, batch, author, previous), offset);
    const listed = (isError: boolean): FieldFlaw[] =>
      violations.flatMap(({ isError: is, ...flaw }) => (is === isError ? flaw : []));
    if (violations.some(({ isError }) => isError)) throw fieldError('VALIDATION_FAILED', listed(true));
    return listed(false).slice(0, LIMITS.findings);
  }
}

/** In a batch, each flaw says which record it is about. */
const placed = <Flaw>(byRecord: readonly (readonly Flaw[])[], offset: number | undefined): Flaw[] =>
  byRecord.flatMap((flaws, at) => flaws.map((flaw) => (offset === undefined ? flaw : { ...flaw, index: offset + at })));

function assertValid({ table, lookups, offset }: Underway, batch: readonly Values[], previous?: Row): void {
  const flaws = batch.map((values) => {
    const own = flawsOf(table, values, !previous);
    return [
      ...own,
      ...lookups.flawsOf(values, previous).filter(({ field }) => !own.some((flaw) => flaw.field === field)),
    ];
  });
  const invalid = placed(flaws, offset);
  if (invalid.length > 0) throw fieldError('VALIDATION_FAILED', invalid);
}

const MOST_DEFAULT_BYTES = 16 * 1024 * 1024;

/** A small request would otherwise make a large batch. */
function assertDefaultsFit({ fields }: ObjectBody, count: number): void {
  const defaults = count > 1 ? Object.values(fields).flatMap(({ defaultValue }) => defaultValue ?? []) : [];
  if (JSON.stringify(defaults).length * count > MOST_DEFAULT_BYTES)
    throw new DataError(
      'VALIDATION_FAILED',
      'With its default values this batch passes the limit of 16 MiB. Send smaller ones.',
      [],
    );
}
