import { Injectable } from '@nestjs/common';
import { type Caller, Catalog, demand, type Permission, placementOf } from '@metaledger/catalog';
import { compareText, quote } from '@metaledger/json';
import { CommandBus } from '@metaledger/ledger';
import { ItemCommandsService } from '@metaledger/metadata';
import { isManaged, Refusal } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import type { WriteOptions } from '@metaledger/requests';
import { AdminDatasourcesProjection } from '../admin-datasources.projection';
import { Connections } from '../connections/connections';
import type { DriftReport, RemoteCatalog, TableDraft, TableImported, Tables } from '../datasources.replies';
import type { RemoteTable } from '../drivers/connection';
import { allowsSchemaOf, otherSchemas, remoteTableOf, remoteTables, schemasOf } from './binding';
import { draftObject } from './draft-object';
import { driftOf } from './introspection';

export interface TableRequest {
  datasource: string;
  /** A table's name, with its schema in front if need be. */
  table: string;
  /** The object's name. By default, the table's in snake case. */
  name?: string;
  remoteSchema?: string;
  /** Sets the object's half of the opt-in to writes. */
  writable?: boolean;
  includeColumns?: readonly string[];
  excludeColumns?: readonly string[];
}

/** Looks at the existing tables of an external datasource. */
@Injectable()
export class ExternalTablesService {
  constructor(
    private readonly admin: AdminDatasourcesProjection,
    private readonly connections: Connections,
    private readonly items: ItemCommandsService,
    private readonly bus: CommandBus,
    private readonly clock: Clock,
    private readonly catalog: Catalog,
  ) {}

  async list(caller: Caller, datasource: string, schema?: string): Promise<Tables> {
    const found = await this.inspect(caller, datasource, 'read-datasources');
    const tables = found.tables
      .filter((table) => (schema ?? table.schema) === table.schema)
      .map(({ name, schema, columns }) => ({ name, schema, columnCount: columns.length }));
    return { tables, hint: tables.length === 0 ? found.hint : undefined };
  }

  async snapshot(caller: Caller, datasource: string): Promise<RemoteCatalog> {
    const { tables } = await this.inspect(caller, datasource);
    return {
      catalog: {
        datasource,
        snapshotAt: this.clock.now().toISOString(),
        tables: tables.map(({ name, schema, columns }) => ({
          remoteName: name,
          remoteSchema: schema,
          columns: columns.map(({ name, sqlType, nullable, keyPosition }) => ({
            name,
            sqlType,
            nullable,
            primaryKey: keyPosition > 0,
          })),
        })),
      },
    };
  }

  async draft(caller: Caller, request: TableRequest): Promise<TableDraft> {
    const { datasource, name, remoteSchema, writable, includeColumns, excludeColumns = [] } = request;
    const wanted = remoteSchema === undefined ? request.table : `${remoteSchema}.${request.table}`;
    const { tables, defaultSchema, hint } = await this.inspect(caller, datasource);
    const named = tables.filter(
      (table) => table.name === wanted || `${table.schema ?? defaultSchema}.${table.name}` === wanted,
    );
    const table = named.find(({ schema }) => schema === defaultSchema) ?? named[0];
    if (!table)
      throw new Refusal(
        'RESOURCE_NOT_FOUND',
        `The datasource ${quote(datasource)} has no table ${quote(wanted)}.${hint ? ` ${hint}` : ''}`,
      );
    if (named.length > 1 && table.schema !== defaultSchema) {
      throw new Refusal(
        'INVALID_REQUEST',
        `Several schemas have a table ${quote(wanted)}. Put the schema and a dot in front of it.`,
      );
    }
    const columns = table.columns.filter(
      (column) => (includeColumns?.includes(column.name) ?? true) && !excludeColumns.includes(column.name),
    );
    const definition = draftObject(
      table,
      columns,
      { datasource, defaultSchema, tables, objects: this.admin.objectsOn(datasource) },
      name,
    );
    if (writable) definition.external = { ...definition.external, writable };
    return { draft: { name: definition.name, datasource, definition } };
  }

  /** Saves the draft by an ordinary command, which never replaces an object that exists. */
  async import(caller: Caller, request: TableRequest & WriteOptions & { packageId?: string }): Promise<TableImported> {
    const attempt = { ...request, type: 'datasource', name: request.datasource };
    const { draft } = await this.bus.attempt(caller, 'importTable', attempt, () => this.draft(caller, request));
    const { name, definition } = draft;
    const { success, seq, dryRun, advisories } = await this.items.save(caller, {
      ...request,
      type: 'object',
      name,
      body: definition,
      createOnly: true,
    });
    return { success, seq, dryRun, advisories, object: { name, definition } };
  }

  /** Compares each object that is bound to a datasource with its table. */
  async validate(caller: Caller, datasource: string): Promise<DriftReport> {
    this.assertExternal(caller, datasource, 'change-datasources');
    const objects = this.admin.objectsOn(datasource).sort((left, right) => compareText(left.name, right.name));
    const results: DriftReport['results'] = [];
    await this.connections.use(datasource, async (connection, body) => {
      for (const object of objects) {
        const placement = placementOf(this.catalog, object);
        const diffs = driftOf(
          object,
          allowsSchemaOf(connection, body, object)
            ? await connection.run((db) => remoteTableOf(db, connection, body, object, placement))
            : undefined,
          placement,
        );
        results.push({ ok: diffs.length === 0, object: object.name, diffs });
      }
    });
    return { ok: results.every(({ ok }) => ok), results };
  }

  private inspect(
    caller: Caller,
    datasource: string,
    permission: Permission = 'change-datasources',
  ): Promise<{ tables: RemoteTable[]; defaultSchema: string; hint?: string }> {
    this.assertExternal(caller, datasource, permission);
    return this.connections.use(datasource, (connection, body) =>
      connection.run(async (db) => {
        const schemas = schemasOf(connection, body);
        const others = (await otherSchemas(db, connection, schemas)).slice(0, 20).map(quote).join(', ');
        const hint = others
          ? `There are tables in other schemas: ${others}. Add them to "external.allowedSchemas".`
          : undefined;
        return { tables: await remoteTables(db, connection, schemas), defaultSchema: connection.schema, hint };
      }),
    );
  }

  private assertExternal(caller: Caller, datasource: string, permission: Permission): void {
    demand(caller, permission);
    if (!isManaged(this.admin.require(datasource).base.body)) return;
    throw new Refusal(
      'INVALID_REQUEST',
      `The datasource ${quote(datasource)} is managed: its tables follow its objects. This is for external ones.`,
    );
  }
}
