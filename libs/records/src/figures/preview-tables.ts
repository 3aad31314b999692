import { sql } from 'kysely';
import { type Catalog, identityOfItem, itemNames } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import { type Definition, Refusal } from '@metaledger/model';
import type { Table } from '../columns/table';
import { TableMemory } from '../tables/table-memory';
import { homeOf, objectOf, Tables } from '../tables/tables';
import type { Visit } from '../tables/visit';

/** A change's objects over the live records. The values of a removed field or object are still there, and stay unread. */
export class PreviewTables extends Tables {
  constructor(
    private readonly live: Tables,
    preview: Catalog,
    memory: TableMemory,
  ) {
    super(preview, live.connections, memory, live.tenant);
  }

  override async asTheyAre(visit: Visit, parts: readonly Definition[]): Promise<Table[]> {
    const tables = await super.asTheyAre(visit, parts);
    const shown: Table[] = [];
    for (const [at, table] of tables.entries())
      shown.push(
        table.managed && !table.isVirtual ? await this.servedPart(visit, parts[at] as Definition, table) : table,
      );
    return shown;
  }

  private async servedPart(visit: Visit, definition: Definition, table: Table): Promise<Table> {
    const { name } = objectOf(definition);
    const present = this.presentFormOf(name);
    const isHere = present && this.live.isManaged(present) && homeOf(present) === homeOf(definition);
    const served = isHere ? [...(await this.live.asItIs(visit, present)).columns.values()] : [];
    const physical = new Set(served.map((column) => column.physical));
    const columns = new Map(table.columns);
    for (const [field, column] of columns) {
      if (column.isAbsent || physical.has(column.physical)) continue;
      // Nothing tells whether an organization's field is new or comes back, so it counts as new.
      if (column.packedAs === undefined || !isHere) throw comesBack(name);
      const [type] = table.dialect.columnTypes[column.storage];
      columns.set(field, {
        ...column,
        id: sql`cast(null as ${sql.raw(type.replace(/ collate .*/, ''))})`,
        packedAs: undefined,
        isAbsent: true,
      });
    }
    return { ...table, columns };
  }

  /** An object that only a switch of its package would serve has none. */
  private presentFormOf(name: string): Definition | undefined {
    const now = liveNameOf(name, this.catalog, this.live.catalog);
    return servedBy(this, name) ? servedBy(this.live, now) : this.live.find(now);
  }
}

export const liveNameOf = (name: string, preview: Catalog, live: Catalog): string =>
  itemNames(live, { type: 'object' }).nameOf(identityOfItem(preview, { type: 'object', name })) ?? name;

function servedBy(tables: Tables, name: string): Definition | undefined {
  try {
    return tables.served(name);
  } catch (error) {
    if (error instanceof DataError) return undefined;
    throw error;
  }
}

const comesBack = (object: string): Refusal =>
  new Refusal(
    'FORBIDDEN',
    `The change brings back values of ${quote(object)} that are not served now. Only an admin can read those before the merge.`,
  );
