import { Memo } from '@metaledger/catalog';
import type { Connection } from '@metaledger/datasources';
import type { DatasourceBody, Definition } from '@metaledger/model';
import type { Table } from '../columns/table';
import { Placements } from './placements';
import type { Provenance } from './provenance';

export interface Known {
  table: Promise<Table>;
  freshUntil: number;
  datasource: DatasourceBody;
}

/** What is known of tables, for all tenants together. */
export class TableMemory {
  readonly prepared = new WeakMap<Connection, WeakMap<Definition, Known>>();
  /** The tables that were found to have all their columns. */
  readonly whole = new WeakMap<Connection, WeakMap<Definition, { table: Table; freshUntil: number }>>();
  readonly parts = new WeakMap<Definition, { of: Table; part: Table }>();
  readonly found = new Memo<Definition>(10_000);

  readonly placements = new Placements();
  /** The definitions whose names a database has been checked against, and has noted. */
  readonly noted = new WeakMap<Connection, WeakMap<Definition, Promise<void>>>();

  constructor(readonly provenance: Provenance) {}
}

export function entryOf<Value>(
  maps: WeakMap<Connection, WeakMap<Definition, Value>>,
  connection: Connection,
): WeakMap<Definition, Value> {
  const map = maps.get(connection) ?? new WeakMap<Definition, Value>();
  maps.set(connection, map);
  return map;
}
