import type { Connection, Db } from '@metaledger/datasources';
import type { DatasourceBody } from '@metaledger/model';

/** A connection that is in use, perhaps inside a transaction. */
export interface Visit {
  db: Db;
  connection: Connection;
  datasource: DatasourceBody;
}
