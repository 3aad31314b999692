import { v5 } from 'uuid';
import { DataError } from '@metaledger/databases';
import { canonicalJson } from '@metaledger/datasources';
import { asText } from '@metaledger/expressions';
import { own, quote } from '@metaledger/json';
import { fieldOf, isComputed, OWNER } from '@metaledger/model';
import { isBlank } from '../columns/table';
import type { Tables } from '../tables/tables';
import { inSeed, keyFieldsOf, type SeedRow } from './seed';

/**
 * A row that lacks its seed's key, or shares it with another row, is known by its id. If it has none, it is given one
 * that follows from what it says, so that no row is lost and a second run finds each again.
 */
export function giveKeys(tables: Tables, rows: readonly SeedRow[]): void {
  const keys = rows.map(keyTextOf);
  const counts = new Map<string | undefined, number>();
  const count = (text: string | undefined): number => counts.set(text, (counts.get(text) ?? 0) + 1).get(text) ?? 0;
  keys.forEach(count);
  for (const [at, row] of rows.entries()) {
    if (keys[at] !== undefined && counts.get(keys[at]) === 1) continue;
    const { seed, index, values, once } = row;
    row.key = ['id'];
    if (!isBlank(values.id) && !once.has('id')) continue;
    const definition = tables.served(seed.object);
    if (!tables.isManaged(definition)) {
      const message = `It needs an "id", or values of ${keyFieldsOf(seed).map(quote).join(' and ')} that no other record of the seed has.`;
      throw inSeed(new DataError('VALIDATION_FAILED', message, []), seed, index);
    }
    // Names are left out, so that a rename changes no id.
    const said = Object.values(seed.records[index] ?? {})
      .map(canonicalJson)
      .sort();
    const source = JSON.stringify([tables.placements.of(definition).placement.table, tables.tenant.rowsOf, said]);
    values.id = v5(`${count(source)} ${source}`, v5.URL);
    once.delete('id');
  }
}

function keyTextOf({ seed, object, values, once, key }: SeedRow): string | undefined {
  const fields = key.map((name) => fieldOf(object, name));
  const isUsable = key.every(
    (name, at) => fields[at] && !isComputed(fields[at]) && !once.has(name) && !isBlank(own(values, name)),
  );
  const parts = key.map((name, at) =>
    fields[at]?.type === 'email' ? asText(values[name] ?? null).toLowerCase() : values[name],
  );
  return isUsable ? JSON.stringify([seed.name, values[OWNER], parts]) : undefined;
}
