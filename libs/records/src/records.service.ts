import { Injectable } from '@nestjs/common';
import type { z } from 'zod';
import { type Caller, Catalog, demand, type RowAction } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { assertPlainJson, LIMITS, Refusal } from '@metaledger/model';
import { ownExactJson, type Scope } from '@metaledger/requests';
import type { ApiMethod } from './api-methods';
import type { Done, Operation } from './batches/operation';
import { BatchBody, Bulk, DeleteMany, MOST_ROWS, operationOf, parseRequest, UpdateMany } from './batches/requests';
import { LoadedStores } from './loaded-stores';
import type { RowVerdict } from './reading/explain-row';
import type { RecordQuery, Showing } from './reading/record-query';
import {
  admitToObject,
  isReading,
  type RecordOptions,
  type RecordWriteOptions,
  tenantOf,
  zoneOf,
} from './record-access';
import type { RecordStore, RecordStores } from './record-store';
import type {
  BatchResult,
  BulkResult,
  OneRecord,
  RecordBatch,
  RecordDeleted,
  RecordList,
  SeedsLoaded,
} from './records.replies';
import { inRowNow } from './row-refusals';

const one = ({ object, record = {}, version = '', warnings }: Omit<Done, 'outcome'>): OneRecord => ({
  object,
  id: (record.id as OneRecord['id'] | undefined) ?? null,
  record,
  version,
  ...(warnings.length > 0 && { warnings }),
});

function plain(input: unknown): unknown {
  const value = ownExactJson(input);
  assertPlainJson(value, 'The body');
  return value;
}

const METHODS: Record<Operation['action'], ApiMethod[]> = {
  create: ['create'],
  update: ['update'],
  delete: ['delete'],
  upsert: ['create', 'update'],
};

/** A thin record API, which holds a service to its roles and a member to its permission sets. */
@Injectable()
export class RecordsService {
  constructor(
    private readonly catalog: Catalog,
    private readonly stores: LoadedStores,
  ) {}

  async find(
    caller: Caller,
    object: string,
    query: RecordQuery = {},
    options: RecordOptions = {},
  ): Promise<RecordList> {
    const { reader } = await this.open(caller, object, ['list'], {
      ...options,
      timezone: query.timezone ?? options.timezone,
    });
    assertPlainJson(query.where, 'The filter');
    return { object, ...(await reader.find(object, query)) };
  }

  async get(caller: Caller, object: string, id: string, options: RecordOptions & Showing = {}): Promise<OneRecord> {
    const { reader } = await this.open(caller, object, ['get'], options);
    return one({ object, ...(await reader.get(object, id, options)), warnings: [] });
  }

  async create(caller: Caller, object: string, record: unknown, options: RecordWriteOptions = {}): Promise<OneRecord> {
    const store = await this.open(caller, object, ['create'], options);
    return this.write(store, { object, action: 'create', data: plain(record) });
  }

  async createMany(
    caller: Caller,
    object: string,
    batch: unknown,
    options: RecordWriteOptions = {},
  ): Promise<RecordBatch> {
    const { writes } = await this.open(caller, object, ['create', 'bulk'], options);
    const inputs = plain(batch);
    if (!Array.isArray(inputs)) throw new Refusal('INVALID_REQUEST', 'The body must be a list of records.');
    if (inputs.length > MOST_ROWS)
      throw new DataError('VALIDATION_FAILED', `A batch has ${MOST_ROWS} records at most.`, []);
    const { records, warnings } = await writes.createMany(object, inputs);
    return { object, records, count: records.length, ...(warnings.length > 0 && { warnings }) };
  }

  async update(
    caller: Caller,
    object: string,
    id: string,
    changes: unknown,
    options: RecordWriteOptions = {},
  ): Promise<OneRecord> {
    const store = await this.open(caller, object, ['update'], options);
    return this.write(store, { object, action: 'update', id, data: plain(changes), ifMatch: options.ifMatch });
  }

  async delete(caller: Caller, object: string, id: string, options: RecordWriteOptions = {}): Promise<RecordDeleted> {
    const { writes } = await this.open(caller, object, ['delete'], options);
    await writes.one({ object, action: 'delete', id, ifMatch: options.ifMatch });
    return { object, id, success: true };
  }

  async updateMany(
    caller: Caller,
    object: string,
    body: unknown,
    options: RecordWriteOptions = {},
  ): Promise<BulkResult> {
    return this.inBulk(caller, object, { ...parseRequest(UpdateMany, plain(body)), operation: 'update' }, options);
  }

  async deleteMany(
    caller: Caller,
    object: string,
    body: unknown,
    options: RecordWriteOptions = {},
  ): Promise<BulkResult> {
    const { ids, ...rest } = parseRequest(DeleteMany, plain(body));
    return this.inBulk(caller, object, { ...rest, operation: 'delete', records: ids.map((id) => ({ id })) }, options);
  }

  /** Creates, updates, upserts or deletes records of one object. */
  async bulk(caller: Caller, object: string, body: unknown, options: RecordWriteOptions = {}): Promise<BulkResult> {
    return this.inBulk(caller, object, parseRequest(Bulk, plain(body)), options);
  }

  /** Writes records of several objects in one transaction. */
  async batch(caller: Caller, body: unknown, options: RecordWriteOptions = {}): Promise<BatchResult> {
    const stores = await this.stores.get();
    const tenant = tenantOf(caller, 'write-records', options);
    const operations = parseRequest(BatchBody, plain(body)).operations.map((row, at) =>
      inRowNow(at, () => {
        admitToObject(this.catalog, caller, tenant, { ...options, object: row.object, methods: [row.action, 'bulk'] });
        return operationOf(row.object, row.action, row);
      }),
    );
    const { writes } = stores.for(tenant, caller, askerOf(caller, options));
    const done = await writes.all(operations, { references: 'checked' });
    await writes.complete(done);
    const warnings = done
      .flatMap((result, index) => result.warnings.map((warning) => ({ ...warning, index })))
      .slice(0, LIMITS.findings);
    const results = done.map(({ outcome, record = {} }) =>
      outcome === 'deleted' ? { ...record, success: true } : record,
    );
    return { results, ...(warnings.length > 0 && { warnings }) };
  }

  /** Whether a caller reaches a record, and in which ways. It tells of records that the caller may not see. */
  async explain(caller: Caller, object: string, id: string, action: RowAction, scope: Scope): Promise<RowVerdict> {
    return (await this.open(caller, object, ['get'], scope)).explain(object, id, action);
  }

  /** Loads the served seeds. A second run adds nothing. */
  async seed(
    caller: Caller,
    { env = 'prod', dryRun = false, ...scope }: Scope & { env?: string; dryRun?: boolean } = {},
  ): Promise<SeedsLoaded> {
    const stores = await this.stores.get();
    const store = stores.for(tenantOf(caller, 'migrate-records', scope), caller, {
      timezone: 'UTC',
      loads: 'seed',
    });
    return { success: true, env, dryRun, seeds: await store.seed(env, dryRun) };
  }

  private async write({ writes }: RecordStore, operation: Operation): Promise<OneRecord> {
    const done = await writes.one(operation);
    await writes.complete([done]);
    return one(done);
  }

  private async inBulk(
    caller: Caller,
    object: string,
    request: z.infer<typeof Bulk>,
    options: RecordWriteOptions,
  ): Promise<BulkResult> {
    const { operation, records } = request;
    const store = await this.open(caller, object, [...METHODS[operation], 'bulk'], options);
    const { fields } = store.writes.objectNamed(object);
    const externalId = Object.entries(fields).find(([, field]) => field.externalId === true);
    const operations = records.map((row, at) => inRowNow(at, () => operationOf(object, operation, row, externalId)));
    const results = await store.bulk(operations, request.options ?? {});
    const succeeded = results.filter(({ success }) => success).length;
    const total = results.length;
    return { success: succeeded === total, operation, total, succeeded, failed: total - succeeded, results };
  }

  /** The check comes last, so that it and the request see the same catalog. */
  private async open(
    caller: Caller,
    object: string,
    methods: ApiMethod[],
    options: RecordWriteOptions,
  ): Promise<RecordStore> {
    const stores = await this.stores.get();
    const tenant = tenantOf(caller, methods.every(isReading) ? 'read-records' : 'write-records', options);
    admitToObject(this.catalog, caller, tenant, { object, methods, usesApi: options.usesApi });
    return stores.for(tenant, caller, askerOf(caller, options));
  }
}

function askerOf(
  caller: Caller,
  { timezone, usesApi, migrate }: RecordWriteOptions,
): Parameters<RecordStores['for']>[2] {
  if (migrate) demand(caller, 'migrate-records');
  return { timezone: zoneOf(timezone), usesApi, loads: migrate ? 'migration' : undefined };
}
