import type { Catalog } from '@metaledger/catalog';
import type { Connections } from './connections';
import type { Records } from './records/records';
import type { Sealer } from './secrets/sealer';

export type { Confinement } from './confinement';
export * from './connections';
export { Connector, type Target } from './connector';
export { hasUnverifiedTls } from './drivers/postgres-config';
export type { RemoteTable, Row } from './drivers/connection';
export { DataError, type DataErrorCode, type FieldProblem } from './errors';
export * from './external/binding';
export * from './external/introspection';
export type { RecordPage, RecordQuery } from './records/queries';
export * from './secrets/sealer';
export * from './secrets/secrets';
export type { Records };

/** The query builder is slow to load, and many nodes never serve a record. */
export async function loadRecords(catalog: Catalog, connections: Connections, sealer: Sealer): Promise<Records> {
  const records = await import('./records/records.js');
  return new records.Records(catalog, connections, sealer);
}
