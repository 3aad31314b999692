import { Injectable } from '@nestjs/common';
import { type Caller, Catalog, demand, type Served, type WriteDatasource } from '@metaledger/catalog';
import { isObject, type JsonObject, without } from '@metaledger/json';
import { CatalogReader, CommandBus, projectionOf, type Receipt, receiptOf } from '@metaledger/ledger';
import {
  assertNameFor,
  type DatasourceBody,
  type Definition,
  DRIVER_CONFIGS,
  isError,
  itemRef,
  readItem,
  Refusal,
  refusalFor,
  toJsonSchema,
} from '@metaledger/model';
import { type ItemWrite, ownJson, type ReadOptions, scopeOf, type WriteOptions } from '@metaledger/requests';
import { AdminDatasourcesProjection } from './admin-datasources.projection';
import { Connections } from './connections/connections';
import { newSecretReference, Secrets } from './connections/datasource-secrets';
import type * as Replies from './datasources.replies';

type Write = Omit<ItemWrite, 'type'>;

const DRIVER_LABELS = { sqlite: 'SQLite', postgres: 'PostgreSQL', memory: 'In memory' };

/** Only what is served now has a connection, and so a status. */
const isPresent = ({ at, change }: ReadOptions): boolean => at === undefined && change === undefined;

/** The admin's view of the same items as `/meta/datasource`, with their status and their secrets. */
@Injectable()
export class DatasourcesService {
  constructor(
    private readonly catalog: Catalog,
    private readonly catalogs: CatalogReader,
    private readonly admin: AdminDatasourcesProjection,
    private readonly connections: Connections,
    private readonly secrets: Secrets,
    private readonly bus: CommandBus,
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

  async list(caller: Caller, request: ReadOptions = {}): Promise<Replies.Datasources> {
    const admin = await this.adminAt(caller, request);
    const datasources = admin.list();
    if (isPresent(request)) await this.connections.refresh(datasources);
    return { datasources: datasources.map((served) => this.summary(admin, served, isPresent(request))) };
  }

  async get(caller: Caller, { name, ...request }: ReadOptions & { name: string }): Promise<Replies.OneDatasource> {
    const admin = await this.adminAt(caller, request);
    const served = admin.require(name);
    if (isPresent(request)) await this.connections.refresh([served]);
    return this.detail(admin, served, isPresent(request));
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
  async test(caller: Caller, input: unknown): Promise<Replies.TestResult> {
    demand(caller, 'change-datasources');
    const { keys, secret } = split(ownJson(input));
    const name = typeof keys.name === 'string' ? keys.name : 'untitled';
    const definition = readItem(this.catalog.types.require('datasource'), name, keys);
    const findings = definition.flaws.filter((flaw) => isError(flaw) && flaw.rule !== 'secret-inline');
    if (findings.length > 0)
      throw refusalFor(
        'INVALID_METADATA',
        findings.map((flaw) => ({ ...flaw, item: { type: 'datasource', name } })),
      );
    return this.connections.test({
      body: definition.body as DatasourceBody,
      stored: true,
      secret: secret ?? undefined,
    });
  }

  async testSaved(caller: Caller, name: string): Promise<Replies.TestResult> {
    demand(caller, 'change-datasources');
    return this.connections.testServed(this.admin.require(name));
  }

  private write(
    caller: Caller,
    kind: WriteDatasource['kind'],
    request: Write,
    body: unknown,
  ): Promise<Receipt<Definition | undefined>> {
    const { name, ifMatch, createOnly } = request;
    return this.bus.attempt(caller, kind, { ...request, type: 'datasource' }, async () => {
      demand(caller, 'change-datasources');
      const { keys, secret, message = request.message } = split(body);
      assertNameFor(this.catalog.types.require('datasource'), name);
      const credentialsRef = typeof secret === 'string' ? newSecretReference() : secret;
      const seal =
        typeof secret === 'string' && credentialsRef
          ? { reference: credentialsRef, keep: () => this.secrets.keep(credentialsRef, name, secret) }
          : undefined;
      const ref = itemRef('datasource', name, scopeOf(caller, request));
      return this.bus.submit(
        caller,
        { ...request, message },
        { kind, ref, keys, credentialsRef, ifMatch, createOnly },
        seal,
      );
    });
  }

  private saved(receipt: Receipt<Definition | undefined>, request: WriteOptions): Replies.DatasourceSaved {
    const definition = receipt.decision.result;
    if (!definition) throw new Error('A datasource was saved with no definition.');
    const ref = itemRef('datasource', String(definition.body.name));
    const served: Served = { ref, base: definition, definition, origin: 'runtime' };
    return { ...receiptOf(receipt, request), ...this.detail(this.admin, served, false) };
  }

  private async adminAt(caller: Caller, request: ReadOptions): Promise<AdminDatasourcesProjection> {
    demand(caller, 'read-datasources');
    const catalog = await this.catalogs.at(caller, request, { types: ['datasource', 'object'], withReferences: true });
    return projectionOf(AdminDatasourcesProjection, catalog);
  }

  private summary(admin: AdminDatasourcesProjection, served: Served, withStatus: boolean): Replies.DatasourceSummary {
    return { ...admin.rowOf(served), ...(withStatus ? this.connections.statusOf(served) : { status: 'unvalidated' }) };
  }

  private detail(admin: AdminDatasourcesProjection, served: Served, withStatus: boolean): Replies.OneDatasource {
    const { config, external, pool, ssl } = structuredClone(served.base.body) as DatasourceBody;
    const hasSecret = external?.credentialsRef !== undefined;
    return { datasource: { ...this.summary(admin, served, withStatus), config, external, pool, ssl, hasSecret } };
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
