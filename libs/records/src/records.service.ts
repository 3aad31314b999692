import { Inject, Injectable } from '@nestjs/common';
import { assertPlainJson, Catalog, demand, isItemEvent, may, refOf, Refusal } from '@metaledger/catalog';
import type { Caller, Decision, RawFinding } from '@metaledger/catalog';
import { ownExactJson } from '@metaledger/common';
import { Clock, OPTIONS, type ServiceOptions } from '@metaledger/core';
import { Connections, Sealer } from '@metaledger/datasources';
import { CommandBus } from '@metaledger/ledger';
import type { RecordQuery } from './reading/queries';
import type { RecordStore } from './record-store';
import type { OneRecord, RecordBatch, RecordDeleted, RecordList } from './records.replies';
import type { Written } from './writing/record-writer';

const one = (object: string, { records: [record = {}], warnings }: Written): OneRecord => ({
  object,
  id: (record.id as OneRecord['id'] | undefined) ?? null,
  record,
  ...(warnings.length > 0 && { warnings }),
});

function plain(input: unknown): unknown {
  const value = ownExactJson(input);
  assertPlainJson(value, 'The body');
  return value;
}

/** A thin record API that roles guard. Hooks, flows and permission items are not run. */
@Injectable()
export class RecordsService {
  private loaded?: Promise<RecordStore>;

  constructor(
    private readonly catalog: Catalog,
    private readonly connections: Connections,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
    @Inject(OPTIONS) private readonly options: ServiceOptions,
    bus: CommandBus,
  ) {
    bus.addAdvisor((caller, decision) => this.affectedBy(caller, decision));
  }

  async find(caller: Caller, object: string, query: RecordQuery = {}): Promise<RecordList> {
    const records = await this.open(caller, 'read-records');
    assertPlainJson(query.where, 'The filter');
    return { object, ...(await records.find(object, query)) };
  }

  async get(caller: Caller, object: string, id: string): Promise<OneRecord> {
    const store = await this.open(caller, 'read-records');
    return one(object, { records: [await store.get(object, id)], warnings: [] });
  }

  async create(caller: Caller, object: string, record: unknown): Promise<OneRecord> {
    const store = await this.open(caller, 'write-records');
    return one(object, await store.create(object, [plain(record)], caller.name));
  }

  async createMany(caller: Caller, object: string, batch: unknown): Promise<RecordBatch> {
    const store = await this.open(caller, 'write-records');
    const inputs = plain(batch);
    if (!Array.isArray(inputs)) throw new Refusal('INVALID_REQUEST', 'The body must be a list of records.');
    const { records, warnings } = await store.create(object, inputs, caller.name);
    return { object, records, count: records.length, ...(warnings.length > 0 && { warnings }) };
  }

  async update(caller: Caller, object: string, id: string, changes: unknown): Promise<OneRecord> {
    const store = await this.open(caller, 'write-records');
    return one(object, await store.update(object, id, plain(changes), caller.name));
  }

  async delete(caller: Caller, object: string, id: string): Promise<RecordDeleted> {
    await (await this.open(caller, 'write-records')).delete(object, id, caller.name);
    return { object, id, success: true };
  }

  /** What a dry run would do to records, for a caller who may read them. A draft counts as if it went live. */
  private async affectedBy(caller: Caller, { effects, proposal, after }: Decision): Promise<RawFinding[]> {
    // A rename does nothing to records, so the rest is measured from after it.
    const catalog = proposal.renamed?.after ?? proposal.live ?? this.catalog;
    const changes = effects.flatMap(({ event, definition }) => {
      if (
        !isItemEvent(event) ||
        event.type !== 'object' ||
        event.event === 'DraftDiscarded' ||
        catalog.code.item(event)
      )
        return [];
      const before = catalog.served(event)?.definition;
      return {
        item: refOf(event),
        before: before?.wellFormed ? before : undefined,
        after: definition && catalog.code.extend(definition),
      };
    });
    if (changes.length === 0 || !may(caller, 'read-records')) return [];
    return (await this.open(caller, 'read-records')).counter.count(changes, catalog, after);
  }

  private open(caller: Caller, permission: 'read-records' | 'write-records'): Promise<RecordStore> {
    demand(caller, permission);
    // The query builder is slow to load, and many nodes never serve a record.
    return (this.loaded ??= import('./record-store.js').then(
      (loaded) =>
        new loaded.RecordStore(
          this.catalog,
          this.connections,
          this.sealer,
          this.clock,
          this.options.recordRules ?? false,
        ),
    ));
  }
}
