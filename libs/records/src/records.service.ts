import { Injectable } from '@nestjs/common';
import { asIfLive, type Caller, Catalog, type Decision, extendedBy, isItemEvent, may } from '@metaledger/catalog';
import { CommandBus } from '@metaledger/ledger';
import { assertPlainJson, itemKey, type ItemRef, type RawFinding, refOf, Refusal } from '@metaledger/model';
import { ownExactJson, type Scope } from '@metaledger/requests';
import { LoadedStores } from './loaded-stores';
import type { RecordQuery } from './reading/queries';
import { admitToRecords, type RecordRequest } from './record-access';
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
  constructor(
    private readonly catalog: Catalog,
    private readonly stores: LoadedStores,
    bus: CommandBus,
  ) {
    bus.addAdvisor((caller, decision) => this.affectedBy(caller, decision));
  }

  async find(caller: Caller, object: string, query: RecordQuery = {}, scope: Scope = {}): Promise<RecordList> {
    const records = await this.open(caller, { ...scope, object, permission: 'read-records' });
    assertPlainJson(query.where, 'The filter');
    return { object, ...(await records.find(object, query)) };
  }

  async get(caller: Caller, object: string, id: string, scope: Scope = {}): Promise<OneRecord> {
    const store = await this.open(caller, { ...scope, object, permission: 'read-records' });
    return one(object, { records: [await store.get(object, id)], warnings: [] });
  }

  async create(caller: Caller, object: string, record: unknown, scope: Scope = {}): Promise<OneRecord> {
    const store = await this.open(caller, { ...scope, object, permission: 'write-records' });
    return one(object, await store.create(object, [plain(record)], caller.name));
  }

  async createMany(caller: Caller, object: string, batch: unknown, scope: Scope = {}): Promise<RecordBatch> {
    const store = await this.open(caller, { ...scope, object, permission: 'write-records' });
    const inputs = plain(batch);
    if (!Array.isArray(inputs)) throw new Refusal('INVALID_REQUEST', 'The body must be a list of records.');
    const { records, warnings } = await store.create(object, inputs, caller.name);
    return { object, records, count: records.length, ...(warnings.length > 0 && { warnings }) };
  }

  async update(caller: Caller, object: string, id: string, changes: unknown, scope: Scope = {}): Promise<OneRecord> {
    const store = await this.open(caller, { ...scope, object, permission: 'write-records' });
    return one(object, await store.update(object, id, plain(changes), caller.name));
  }

  async delete(caller: Caller, object: string, id: string, scope: Scope = {}): Promise<RecordDeleted> {
    await (await this.open(caller, { ...scope, object, permission: 'write-records' })).delete(object, id, caller.name);
    return { object, id, success: true };
  }

  /** What a dry run would do to records, for a caller who may read them. A draft counts as if it went live. */
  private async affectedBy(caller: Caller, { effects, organizations, before, after }: Decision): Promise<RawFinding[]> {
    const following = new Set(organizations?.map(itemKey));
    for (const outcome of organizations ?? []) if (outcome.outcome === 'set_aside') following.delete(itemKey(outcome));
    const objects = new Map<string, { item: ItemRef; object: ItemRef }>();
    let live = after;
    for (const { event, definition } of effects) {
      if (!isItemEvent(event) || event.event === 'DraftDiscarded' || following.has(itemKey(event))) continue;
      const item = refOf(event);
      if (before.code.item(item) || (event.setAside && event.event === 'DraftSaved' && organizations)) continue;
      const object = item.type === 'object' ? item : extendedBy(item, definition ?? before.slot(item)?.active);
      if (object) objects.set(itemKey(object), { item, object });
      if (object && event.event === 'DraftSaved') live = asIfLive(after, item, definition);
    }
    if (objects.size === 0 || !may(caller, 'read-records')) return [];
    return (await this.stores.get()).counter.count([...objects.values()], before, live);
  }

  /** The check comes last, so that it and the request see the same catalog. */
  private async open(caller: Caller, request: RecordRequest): Promise<RecordStore> {
    const stores = await this.stores.get();
    return stores.for(admitToRecords(this.catalog, caller, request));
  }
}
