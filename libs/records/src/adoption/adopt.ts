import { type Adopted, keyWithin, type StoredPlace } from '@metaledger/catalog';
import type { Connection } from '@metaledger/datasources';
import type { Receipt } from '@metaledger/ledger';
import { NameRegistry, type NameRow } from '../tables/name-registry';
import type { Provenance } from '../tables/provenance';

/** Reads what a database says of its tables and columns, has `decide` give them their keys in the log, and then marks them as this log's. */
export async function adopt(
  datasource: string,
  connection: Connection,
  provenance: Provenance,
  dryRun: boolean,
  decide: (places: StoredPlace[]) => Promise<Receipt<Adopted[]>>,
): Promise<Receipt<Adopted[]>> {
  const rows = await connection.run((db) => new NameRegistry(db, connection).all());
  const foreign = await provenance.foreignAmong(datasource, rows);
  const places = new Map(rows.map((row) => [row, placeOfRow(row, !foreign.has(row))]));
  const receipt = await decide([...places.values()]);
  if (dryRun || foreign.size === 0) return receipt;

  const adopted = new Set<unknown>(
    receipt.decision.result.flatMap(({ place, outcome }) => (outcome === 'adopted' ? place : [])),
  );
  // With new keys, the rows that were this log's need a new stamp too.
  const ours = [...(await provenance.foreignAmong(datasource, rows))].map((row) => ({
    ...row,
    name: !foreign.has(row) || adopted.has(places.get(row)) ? row.name : '',
    born: provenance.stampOf(datasource),
  }));
  await connection.transaction('schema', (db) => new NameRegistry(db, connection).put(ours));
  return receipt;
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
