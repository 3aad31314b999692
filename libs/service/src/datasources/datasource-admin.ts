import {
  assertNameFor,
  type Caller,
  type Catalog,
  type DatasourceBody,
  datasourceOf,
  demand,
  DRIVER_CONFIGS,
  isError,
  isObject,
  itemRef,
  type JsonObject,
  listServed,
  type ObjectBody,
  quote,
  readItem,
  readServed,
  Refusal,
  refusalFor,
  type Served,
  toJsonSchema,
  topics,
  without,
  type WriteDatasource,
} from '@metaledger/catalog';
import { newSecretReference, type TestResult } from '@metaledger/datasources';
import type { Receipt } from '@metaledger/ledger';
import { scopeOf } from '../access';
import { type Dispatcher, receiptOf } from '../dispatcher';
import { labelOf } from '../items/summaries';
import { ownJson } from '../json-input';
import { catalogFor } from '../moments';
import type * as Replies from '../replies';
import type { ItemWrite, ReadOptions, WriteOptions } from '../requests';
import type { Runtime } from '../runtime';

type Write = Omit<ItemWrite, 'type'>;

const DRIVER_LABELS = { sqlite: 'SQLite', postgres: 'PostgreSQL', memory: 'In memory' };

export function servedDatasource(catalog: Catalog, name: string): Served {
  const served = readServed(catalog, { type: 'datasource', name });
  if (!served) throw new Refusal('RESOURCE_NOT_FOUND', `There is no datasource ${quote(name)}.`);
  return served;
}

export const objectsOn = (catalog: Catalog, name: string): ObjectBody[] =>
  catalog
    .holders(topics.referringTo({ type: 'datasource', name }))
    .flatMap(
      (ref) =>
        (ref.type === 'object' ? (catalog.served(ref)?.definition.body as ObjectBody | undefined) : undefined) ?? [],
    )
    .filter((object) => datasourceOf(object) === name);

/** The admin's view of the same items as `/meta/datasource`, with their status and their secrets. */
export class DatasourceAdmin {
  constructor(
    private readonly runtime: Runtime,
    private readonly dispatcher: Dispatcher,
  ) {}

  drivers(caller: Caller): Replies.Drivers {
    demand(caller, 'read-datasources');
    return {
      drivers: (['sqlite', 'postgres', 'memory'] as const).map((id) => ({
        id,
        label: DRIVER_LABELS[id],
        configSchema: toJsonSchema(DRIVER_CONFIGS[id]),
      })),
    };
  }

  async list(caller: Caller, { at }: ReadOptions = {}): Promise<Replies.Datasources> {
    const catalog = await this.catalogFor(caller, at);
    const datasources = listServed(catalog, 'datasource', undefined);
    if (at === undefined) await this.runtime.connections.refresh(datasources);
    return { datasources: datasources.map((served) => this.summary(catalog, served, at === undefined)) };
  }

  async get(caller: Caller, { name, at }: ReadOptions & { name: string }): Promise<Replies.OneDatasource> {
    const catalog = await this.catalogFor(caller, at);
    const served = servedDatasource(catalog, name);
    if (at === undefined) await this.runtime.connections.refresh([served]);
    return this.detail(catalog, served, at === undefined);
  }

  /** `body` is a datasource's definition, and may have a `secret`, which is sealed. */
  async create(caller: Caller, request: WriteOptions & { body: unknown }): Promise<Replies.DatasourceSaved> {
    const body = ownJson(request.body);
    const name = isObject(body) && typeof body.name === 'string' ? body.name : '';
    return this.saved(await this.write(caller, 'createDatasource', { ...request, name }, body), request);
  }

  /** Replaces whole top-level keys, and removes those that are null. `secret: null` removes the secret. */
  async patch(caller: Caller, request: Write & { body: unknown }): Promise<Replies.DatasourceSaved> {
    return this.saved(await this.write(caller, 'patchDatasource', request, ownJson(request.body)), request);
  }

  async delete(caller: Caller, request: Write): Promise<Replies.DatasourceDeleted> {
    return { ...receiptOf(await this.write(caller, 'deleteDatasource', request, {}), request), deleted: true };
  }

  /** Tries a definition that is not saved. It is confined like a stored one. */
  async test(caller: Caller, input: unknown): Promise<TestResult> {
    demand(caller, 'change-datasources');
    const { keys, secret } = split(ownJson(input));
    const name = typeof keys.name === 'string' ? keys.name : 'untitled';
    const definition = readItem(this.runtime.ledger.catalog.types.require('datasource'), name, keys);
    const faults = definition.flaws.filter((flaw) => isError(flaw) && flaw.rule !== 'secret-inline');
    if (faults.length > 0)
      throw refusalFor(
        'INVALID_METADATA',
        faults.map((flaw) => ({ ...flaw, item: { type: 'datasource', name } })),
      );
    return this.runtime.connections.test({
      body: definition.body as DatasourceBody,
      stored: true,
      secret: secret ?? undefined,
    });
  }

  async testSaved(caller: Caller, name: string): Promise<TestResult> {
    demand(caller, 'change-datasources');
    return this.runtime.connections.testServed(servedDatasource(this.runtime.ledger.catalog, name));
  }

  private write(caller: Caller, kind: WriteDatasource['kind'], request: Write, body: unknown): Promise<Receipt> {
    const { name, ifMatch, createOnly } = request;
    return this.dispatcher.attempt(caller, kind, { ...request, type: 'datasource' }, async () => {
      demand(caller, 'change-datasources');
      const { keys, secret, message = request.message } = split(body);
      assertNameFor(this.runtime.ledger.catalog.types.require('datasource'), name);
      const credentialsRef = typeof secret === 'string' ? newSecretReference() : secret;
      const seal =
        typeof secret === 'string' && credentialsRef
          ? () => this.runtime.secrets.keep(credentialsRef, name, secret)
          : undefined;
      const ref = itemRef('datasource', name, scopeOf(caller, request));
      return this.dispatcher.submit(
        caller,
        { ...request, message },
        { kind, ref, keys, credentialsRef, ifMatch, createOnly },
        seal,
      );
    });
  }

  private saved(receipt: Receipt, request: WriteOptions): Replies.DatasourceSaved {
    const [change] = receipt.decision.proposal.changes;
    if (!change?.definition) throw new Error('A datasource was saved with no definition.');
    const served: Served = {
      ref: change.ref,
      base: change.definition,
      definition: change.definition,
      origin: 'runtime',
    };
    return { ...receiptOf(receipt, request), ...this.detail(this.runtime.ledger.catalog, served, false) };
  }

  private catalogFor(caller: Caller, at: ReadOptions['at']): Promise<Catalog> {
    demand(caller, 'read-datasources');
    return catalogFor(this.runtime.ledger, caller, at, { types: ['datasource', 'object'], withReferences: true });
  }

  private summary(catalog: Catalog, served: Served, withStatus: boolean): Replies.DatasourceSummary {
    const { ref, origin, definedIn } = served;
    const { label, driver, schemaMode = 'managed', active = true } = served.base.body as DatasourceBody;
    return {
      name: ref.name,
      label: labelOf(label) ?? ref.name,
      driver,
      schemaMode,
      origin,
      active,
      ...(withStatus ? this.runtime.connections.statusOf(served) : { status: 'unvalidated' }),
      definedIn,
      conflictsWithCode: (origin === 'code' && catalog.slot(ref)?.active !== undefined) || undefined,
      boundObjects: objectsOn(catalog, ref.name).length,
    };
  }

  private detail(catalog: Catalog, served: Served, withStatus: boolean): Replies.OneDatasource {
    const { config, external, pool, ssl } = structuredClone(served.base.body) as DatasourceBody;
    return {
      datasource: {
        ...this.summary(catalog, served, withStatus),
        config,
        external,
        pool,
        ssl,
        hasSecret: external?.credentialsRef !== undefined,
      },
    };
  }
}

/** What `detail` adds to a definition. It is dropped, so that a read can be sent back. */
const SHOWN_ONLY = ['status', 'statusReason', 'definedIn', 'conflictsWithCode', 'boundObjects', 'hasSecret'];

function split(body: unknown): { keys: JsonObject; secret?: string | null; message?: string } {
  if (!isObject(body)) throw new Refusal('INVALID_REQUEST', 'The body must be a JSON object.');
  const { secret, message, ...keys } = body;
  if (secret !== undefined && secret !== null && (typeof secret !== 'string' || secret === ''))
    throw new Refusal('INVALID_REQUEST', '"secret" must be a string that is not empty, or null.');
  if (message !== undefined && typeof message !== 'string')
    throw new Refusal('INVALID_REQUEST', '"message" must be a string.');
  return { keys: without(keys, SHOWN_ONLY), secret, message };
}
