import { didYouMean, quote } from '@metaledger/json';
import { type DatasourceBody, isManaged } from '@metaledger/model';
import type { Connection } from '../drivers/connection';

/** Why a connection that answers is of no use all the same. A managed datasource makes its schema when it needs it. */
export async function missingSchema(
  connection: Connection,
  body: DatasourceBody | undefined,
): Promise<string | undefined> {
  if (!body || isManaged(body) || connection.dialect.name === 'sqlite') return undefined;
  const present = await connection.run((db) => connection.dialect.schemas(db));
  const wanted = body.external?.allowedSchemas?.length ? body.external.allowedSchemas : [connection.schema];
  const missing = wanted.find((schema) => !present.includes(schema));
  return missing && `The database has no schema ${quote(missing)}.${didYouMean(missing, present)}`;
}
