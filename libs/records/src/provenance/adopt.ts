import { keyWithin, type StoredPlace } from '@metaledger/catalog';
import type { Connection } from '@metaledger/datasources';
import { NameRegistry, type NameRow } from './name-registry';
import type { Provenance } from './provenance';

/** Reads what a database says of its tables and columns, has `decide` give them their keys in the log, and then marks them as this log's. */
export async function adopt<Result>(
  connection: Connection,
  provenance: Provenance,
  dryRun: boolean,
  decide: (places: StoredPlace[]) => Promise<Result>,
): Promise<Result> {
  const rows = await connection.run((db) => new NameRegistry(db, connection).all());
  const foreign = await provenance.foreignAmong(rows);
  const result = await decide(rows.map((row) => placeOfRow(row, !foreign.has(row))));
  if (dryRun || foreign.size === 0) return result;
  const { now } = provenance;
  await connection.transaction('schema', (db) =>
    new NameRegistry(db, connection).put([...foreign].map((row) => ({ ...row, born: now }))),
  );
  return result;
}

function placeOfRow({ object, organization, field, name }: NameRow, isOurs: boolean): StoredPlace {
  const suffix = keyWithin(organization, '');
  const isOwn = organization !== '' && object.endsWith(suffix);
  return {
    table: isOwn ? object.slice(0, -suffix.length) : object,
    organizationId: organization || undefined,
    isAdded: organization !== '' && !isOwn,
    column: field || undefined,
    name: name || undefined,
    isOurs,
  };
}
