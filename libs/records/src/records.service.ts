import { Injectable } from '@nestjs/common';
import { assertPlainJson, type Caller, Catalog, demand, Refusal } from '@metaledger/catalog';
import { ownJson } from '@metaledger/common';
import { Clock } from '@metaledger/core';
import { Connections, type Row, Sealer } from '@metaledger/datasources';
import type { RecordQuery } from './reading/queries';
import type { RecordStore } from './record-store';
import type { OneRecord, RecordBatch, RecordDeleted, RecordList } from './records.replies';

const one = (object: string, record: Row): OneRecord => ({
  object,
  id: (record.id as OneRecord['id'] | undefined) ?? null,
  record,
});

function plain(input: unknown): unknown {
  const value = ownJson(input);
  assertPlainJson(value, 'The body');
  return value;
}

/** A thin record API that roles guard. Formulas, validations, hooks, flows and permission items are not run. */
@Injectable()
export class RecordsService {
  private loaded?: Promise<RecordStore>;

  constructor(
    private readonly catalog: Catalog,
    private readonly connections: Connections,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
  ) {}

  async find(caller: Caller, object: string, query: RecordQuery = {}): Promise<RecordList> {
    const records = await this.open(caller, 'read-records');
    assertPlainJson(query.where, 'The filter');
    return { object, ...(await records.find(object, query)) };
  }

  async get(caller: Caller, object: string, id: string): Promise<OneRecord> {
    return one(object, await (await this.open(caller, 'read-records')).get(object, id));
  }

  async create(caller: Caller, object: string, record: unknown): Promise<OneRecord> {
    const [created = {}] = await (
      await this.open(caller, 'write-records')
    ).create(object, [plain(record)], caller.name);
    return one(object, created);
  }

  async createMany(caller: Caller, object: string, batch: unknown): Promise<RecordBatch> {
    const store = await this.open(caller, 'write-records');
    const inputs = plain(batch);
    if (!Array.isArray(inputs)) throw new Refusal('INVALID_REQUEST', 'The body must be a list of records.');
    const records = await store.create(object, inputs, caller.name);
    return { object, records, count: records.length };
  }

  async update(caller: Caller, object: string, id: string, changes: unknown): Promise<OneRecord> {
    return one(
      object,
      await (await this.open(caller, 'write-records')).update(object, id, plain(changes), caller.name),
    );
  }

  async delete(caller: Caller, object: string, id: string): Promise<RecordDeleted> {
    await (await this.open(caller, 'write-records')).delete(object, id, caller.name);
    return { object, id, success: true };
  }

  private open(caller: Caller, permission: 'read-records' | 'write-records'): Promise<RecordStore> {
    demand(caller, permission);
    // The query builder is slow to load, and many nodes never serve a record.
    return (this.loaded ??= import('./record-store.js').then(
      (loaded) => new loaded.RecordStore(this.catalog, this.connections, this.sealer, this.clock),
    ));
  }
}
