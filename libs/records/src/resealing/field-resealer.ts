import { topics } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import type { Cells, Connections } from '@metaledger/datasources';
import type { LiveCatalog } from '@metaledger/ledger';
import { type DatasourceBody, isManaged } from '@metaledger/model';
import { yieldToEventLoop } from '@metaledger/platform';
import type { Sealer } from '@metaledger/secrets';
import type { ResealProgress } from '../records.replies';
import { Provenance } from '../tables/provenance';
import { TableMemory } from '../tables/table-memory';
import { homeOf, objectOf, Tables } from '../tables/tables';
import { resealPage } from './reseal-column';
import { externalColumns, managedColumns, type SealedColumn } from './sealed-columns';
import type { Tally } from './tally';

/** Seals the values of `secret` fields again, a page at a time, on every datasource that this service writes to. */
export class FieldResealer {
  constructor(
    private readonly live: LiveCatalog,
    private readonly connections: Connections,
    private readonly sealer: Sealer,
    private readonly tally: Tally,
  ) {}

  async *run(): AsyncGenerator<ResealProgress> {
    const { connections, live } = this;
    const { catalog } = live;
    for (const name of [...catalog.names('datasource')].sort()) {
      const ref = { type: 'datasource', name };
      const body = catalog.served(ref)?.base.body as DatasourceBody;
      if (!connections.canConnect(name) || !isManaged(body)) continue;
      const isUsed = name === 'default' || catalog.holders(topics.referringTo(ref)).length > 0;
      yield* this.each(name, isUsed, async () =>
        connections.isEmpty(name)
          ? []
          : connections.use(name, (connection) => connection.run((db) => managedColumns(db, connection))),
      );
    }
    const tables = new Tables(catalog, connections, new TableMemory(new Provenance(live)));
    for (const name of [...catalog.names('object')].sort()) {
      const definition = tables.find(name);
      if (!definition || tables.isManaged(definition) || !tables.isWritable(definition)) continue;
      if (Object.values(objectOf(definition).fields).some(({ type }) => type === 'secret'))
        yield* this.each(homeOf(definition), true, () =>
          tables.use(definition, (table) => Promise.resolve(externalColumns(table))),
        );
    }
  }

  /** A datasource that fails does not keep the others from being done. */
  private async *each(
    datasource: string,
    isUsed: boolean,
    columns: () => Promise<SealedColumn[]>,
  ): AsyncGenerator<ResealProgress> {
    const { connections, sealer, tally } = this;
    try {
      for (const column of await columns()) {
        let after: Cells[number] = null;
        do {
          after = await connections.use(datasource, (connection) =>
            resealPage(connection, column, after, { sealer, tally }),
          );
          yield tally.at(column.name);
          await yieldToEventLoop();
        } while (after !== null);
      }
    } catch (error) {
      if (!(error instanceof DataError)) throw error;
      (isUsed ? tally.failures : tally.passedOver).set(`records in ${datasource}`, error.message);
    }
  }
}
