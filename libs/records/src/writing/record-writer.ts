import { type Definition, isConcealed, LIMITS } from '@metaledger/catalog';
import { fieldError, type FieldFlaw, inSlices, Pacer } from '@metaledger/common';
import type { Db, Sealer } from '@metaledger/datasources';
import { RecordView } from '../computing/record-view';
import { RelatedRecords } from '../computing/related-records';
import { rowById } from '../reading/queries';
import { RecordRules } from '../rules/record-rules';
import type { Violation, Write } from '../rules/validations';
import { Selection } from '../sql/selection';
import { conceal } from '../tables/codec';
import { isSameValue, withNumbersKept } from '../tables/exact-values';
import type { Column, Row, Table } from '../tables/table';
import type { Tables, Visit } from '../tables/tables';
import { namingFields } from './blame';
import { LookupCheck } from './lookups';
import { insertRecord, lockFor, updateRecord } from './mutations';
import { type Author, flawsOf, type Values, valuesFor } from './validation';

export interface Written {
  records: Row[];
  /** The violations of rules whose severity is below `error`. */
  warnings: FieldFlaw[];
}

/** A request's transaction, and what was found out ahead of it. */
interface Underway {
  visit: Visit;
  table: Table;
  lookups: LookupCheck;
  author: Author;
  /** Gives the values as they are stored: with passwords hashed and secrets sealed. */
  concealed: (values: Values, at: number) => Values;
}

/** Creates and updates records. All that a write is judged by is read in its own transaction. */
export class RecordWriter {
  constructor(
    private readonly tables: Tables,
    private readonly sealer: Sealer,
    private readonly runsRules: boolean,
  ) {}

  /** All or nothing. */
  create(definition: Definition, inputs: readonly unknown[], author: Author): Promise<Written> {
    return this.write(definition, inputs, true, author, async (underway, batch) => {
      const { visit, table, concealed } = underway;
      const warnings = await this.judge(underway, batch);
      const records: Row[] = [];
      await new Pacer().each(batch, async (values, at) =>
        records.push(await insertRecord(visit.db, table, concealed(values, at), author)),
      );
      return { records, warnings };
    });
  }

  /** Only the values that change are judged and written, so a record that was read can always be sent back. */
  update(definition: Definition, id: string, input: unknown, author: Author): Promise<Written> {
    return this.write(definition, [input], false, author, async (underway, [sent = new Map<Column, unknown>()]) => {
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
      const warnings = await this.judge(underway, [changes], previous);
      const hasWork = changes.size > 0 || table.managed;
      return {
        records: [hasWork ? await updateRecord(visit.db, table, id, concealed(changes, 0), author) : previous],
        warnings,
      };
    });
  }

  private write(
    definition: Definition,
    inputs: readonly unknown[],
    creating: boolean,
    author: Author,
    work: (underway: Underway, batch: Values[]) => Promise<Written>,
  ): Promise<Written> {
    this.tables.assertWritable(definition);
    return this.tables.use(definition, async (table, connection, datasource) => {
      if (table.notWritable) throw table.notWritable;
      const batch: Values[] = [];
      await inSlices(inputs, (input) => batch.push(valuesFor(table, input, creating, author)));
      const concealed = await this.conceal(table, batch);
      const lookups = new LookupCheck(this.tables, table, batch);
      await lookups.lookElsewhere();
      const inside = async (db: Db): Promise<Written> => {
        const visit = { db, connection, datasource };
        // A delete locks a parent and then its children. The same order here keeps the two from a deadlock.
        await lookups.lookWithin(visit);
        return work({ visit, table, lookups, author, concealed }, batch);
      };
      const lock = lockFor(table, batch, creating);
      try {
        const isBrief = lock === undefined && batch.length === 1 && this.goesByKeys(table);
        return await (isBrief ? connection.briefTransaction(inside) : connection.transaction(lock, inside));
      } catch (error) {
        throw namingFields(error, batch);
      }
    });
  }

  private goesByKeys({ managed, object }: Table): boolean {
    const needs = this.runsRules ? RecordRules.of(object).needs : undefined;
    return managed && !needs?.links.size && !needs?.summaries.length;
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

  /** Throws for what refuses the write, and returns the warnings. */
  private async judge(underway: Underway, batch: readonly Values[], previous?: Row): Promise<FieldFlaw[]> {
    const { table, lookups } = underway;
    const placed = <Flaw>(flaws: readonly Flaw[], index: number): readonly Flaw[] =>
      batch.length > 1 ? flaws.map((flaw) => ({ ...flaw, index })) : flaws;
    const invalid = batch.flatMap((values, at) => {
      const own = flawsOf(table, values, !previous);
      const dangling = lookups
        .flawsOf(values, previous)
        .filter(({ field }) => !own.some((flaw) => flaw.field === field));
      return placed([...own, ...dangling], at);
    });
    if (invalid.length > 0) throw fieldError('VALIDATION_FAILED', invalid);
    if (!this.runsRules) return [];
    const violations = (await this.violations(underway, batch, previous)).flatMap(placed);
    const listed = (isError: boolean): FieldFlaw[] =>
      violations.flatMap(({ isError: is, ...flaw }) => (is === isError ? flaw : []));
    if (violations.some(({ isError }) => isError)) throw fieldError('VALIDATION_FAILED', listed(true));
    return listed(false).slice(0, LIMITS.findings);
  }

  private async violations(
    { visit, table, author }: Underway,
    batch: readonly Values[],
    before?: Row,
  ): Promise<Violation[][]> {
    const [{ object }, now] = [table, new Date(author.now)];
    const rules = RecordRules.of(object);
    const previous = before && new RecordView(object, before);
    const stamps = table.managed && {
      ...(!before && { created_at: author.now, created_by: author.name }),
      updated_at: author.now,
      updated_by: author.name,
    };
    const writes = batch.map((values): Write => {
      const given = Object.fromEntries([...values].map(([{ name }, value]) => [name, value]));
      return {
        record: new RecordView(object, { ...before, ...stamps, ...given }),
        previous,
        changed: new Set(Object.keys(given)),
        now,
      };
    });
    await new RelatedRecords(this.tables, now, visit).load(
      [...writes.map(({ record }) => record), ...(previous ? [previous] : [])],
      rules.needs,
    );
    const [found, pacer] = [[] as Violation[][], new Pacer()];
    for (const write of writes) {
      const violations = await pacer.run(rules.violations(write));
      found.push(violations);
      // A rule that has run out of time would do so for each record of a batch.
      if (violations.some(({ code, isError }) => isError && code === 'rule_failed')) break;
    }
    return found;
  }
}
