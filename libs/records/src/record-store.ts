import { datasourceOf, isObject, own, quote, sameJson } from '@metaledger/catalog';
import type { Catalog, Definition, ObjectBody } from '@metaledger/catalog';
import { DataError, fieldError } from '@metaledger/common';
import type { Clock } from '@metaledger/core';
import type { Connections, Db, Row, Sealer } from '@metaledger/datasources';
import { findPage, hasId, PAGE, type RecordPage, type RecordQuery, selectRows } from './reading/queries';
import { conceal } from './tables/codec';
import { type Column, isConcealed, type Table } from './tables/table';
import { Tables } from './tables/tables';
import { namingFields } from './writing/blame';
import { danglingLookups, deletionPlan, type Step } from './writing/lookups';
import { deleteRecord, insertRecord, lockFor, updateRecord } from './writing/mutations';
import { type Author, type Values, valuesFor } from './writing/validation';

const notFound = (object: string, id: string): DataError =>
  new DataError('RECORD_NOT_FOUND', `${quote(object)} has no record ${quote(id)}.`);

const changedKeys = (current: Row, sent: Row): Row =>
  Object.fromEntries(Object.entries(sent).filter(([key, value]) => !sameJson(value, own(current, key))));

/** When a database refuses a value, what that means depends on what was asked of it. */
const refusedAs =
  (reword: (message: string) => DataError) =>
  (error: unknown): never => {
    throw error instanceof DataError && error.code === 'VALIDATION_FAILED' ? reword(error.message) : error;
  };

/** The records of served objects, on whichever datasource each one names. */
export class RecordStore {
  private readonly tables: Tables;

  constructor(
    catalog: Catalog,
    connections: Connections,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
  ) {
    this.tables = new Tables(catalog, connections);
  }

  async find(object: string, query: RecordQuery): Promise<RecordPage> {
    const finding = this.tables.use(this.tables.served(object), (connection, table) =>
      connection.run((db) => findPage(db, table, query)),
    );
    return finding.catch(refusedAs((message) => new DataError('INVALID_FILTER', message)));
  }

  async get(object: string, id: string): Promise<Row> {
    const [record] = await this.tables
      .use(this.tables.served(object), (connection, table) =>
        connection.run((db) => selectRows(db, table, [...table.columns.values()], hasId(table, id))),
      )
      .catch(refusedAs(() => notFound(object, id)));
    if (!record) throw notFound(object, id);
    return record;
  }

  /** All or nothing. */
  async create(object: string, inputs: readonly unknown[], actor: string): Promise<Row[]> {
    if (inputs.length > PAGE.largest)
      throw new DataError('VALIDATION_FAILED', `A batch has ${PAGE.largest} records at most.`, []);
    const author = this.authorNamed(actor);
    return this.write(object, inputs, true, author, async (db, table, batch) => {
      const records: Row[] = [];
      for (const values of batch) records.push(await insertRecord(db, table, values, author));
      return records;
    });
  }

  async update(object: string, id: string, input: unknown, actor: string): Promise<Row> {
    const author = this.authorNamed(actor);
    const definition = this.tables.served(object);
    this.tables.assertWritable(definition);
    // A read may round what an external column holds, so a value that is only sent back is left alone.
    const changes =
      this.tables.isManaged(definition) || !isObject(input) ? input : changedKeys(await this.get(object, id), input);
    const record = await this.write(object, [changes], false, author, (db, table, [values]) =>
      updateRecord(db, table, id, values ?? new Map<Column, unknown>(), author),
    );
    if (!record) throw notFound(object, id);
    return record;
  }

  /** Each datasource's share is one transaction. The record's own goes last, so a failure never leaves a dangling lookup to it. */
  async delete(object: string, id: string, actor: string): Promise<void> {
    const definition = this.tables.served(object);
    this.tables.assertWritable(definition);
    await this.get(object, id);
    const steps = await deletionPlan(this.tables, definition, id);
    const homeOf = (step: Step): string => datasourceOf(step.definition.body as ObjectBody);
    for (const home of [...new Set(steps.map(homeOf).reverse())].reverse()) {
      await this.runSteps(
        steps.filter((step) => homeOf(step) === home),
        this.authorNamed(actor),
      ).catch(refusedAs((message) => new DataError('DELETE_RESTRICTED', message)));
    }
  }

  private authorNamed(name: string): Author {
    return { name, now: this.clock.now().toISOString() };
  }

  private async runSteps(steps: readonly Step[], author: Author): Promise<void> {
    const tables = new Map<Definition, Table>();
    for (const definition of new Set(steps.map((step) => step.definition)))
      tables.set(definition, await this.tables.prepareForWriting(definition));
    const [any] = tables.keys();
    if (!any) return;
    await this.tables.use(any, (connection) =>
      connection.transaction(undefined, async (db) => {
        for (const step of steps) {
          const table = tables.get(step.definition);
          if (table) await runStep(db, table, step, author);
        }
      }),
    );
  }

  /** Lookups are checked first and apart, since their records may be on other datasources. */
  private async write<Result>(
    object: string,
    inputs: readonly unknown[],
    creating: boolean,
    author: Author,
    work: (db: Db, table: Table, batch: Values[]) => Promise<Result>,
  ): Promise<Result> {
    const definition = this.tables.served(object);
    this.tables.assertWritable(definition);
    const table = await this.tables.prepareForWriting(definition);
    const checked = inputs.map((input) => valuesFor(table, input, creating, author));
    const batch = checked.map(({ values }) => values);
    const invalid = checked.flatMap(({ flaws }, index) => flaws.map((flaw) => ({ ...flaw, index })));
    const flaws = [...invalid, ...(await danglingLookups(this.tables, object, batch))];
    if (flaws.length > 0)
      throw fieldError(
        'VALIDATION_FAILED',
        inputs.length > 1 ? flaws : flaws.map((flaw) => ({ ...flaw, index: undefined })),
      );
    for (const values of batch) {
      for (const [column, value] of values) {
        if (isConcealed(column) && typeof value === 'string')
          values.set(column, await conceal(this.sealer, table, column, value));
      }
    }
    return this.tables
      .use(definition, (connection) => connection.transaction(lockFor(table), (db) => work(db, table, batch)))
      .catch((error: unknown) => {
        throw namingFields(error, batch);
      });
  }
}

async function runStep(db: Db, table: Table, { id, unlink }: Step, author: Author): Promise<void> {
  const column = unlink && table.columns.get(unlink.field);
  if (!unlink || !column) return deleteRecord(db, table, id);
  const [record] = await selectRows(db, table, [column], hasId(table, id));
  const held = record?.[column.name];
  const kept = Array.isArray(held)
    ? held.filter((other) => other !== unlink.without)
    : held === unlink.without
      ? null
      : held;
  if (record) await updateRecord(db, table, id, new Map([[column, kept]]), author);
}
