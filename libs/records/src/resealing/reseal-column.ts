import { sql } from 'kysely';
import { z } from 'zod';
import { type Cells, type Connection, jsonOf, type Sql } from '@metaledger/datasources';
import type { Sealer } from '@metaledger/secrets';
import { valuesOf } from '../sql/dialects';
import type { SealedColumn } from './sealed-columns';
import type { Tally } from './tally';

const PAGE = 200;

const Sealed = z.object({ keyId: z.string(), iv: z.string(), tag: z.string(), ciphertext: z.string() });

/** Seals one page of a column again, and gives the key that the next page starts after. */
export async function resealPage(
  connection: Connection,
  column: SealedColumn,
  after: Cells[number],
  { sealer, tally }: { sealer: Sealer; tally: Tally },
): Promise<Cells[number]> {
  const { table, key } = column;
  const rows = await connection.run((db) => db.rows(pageOf(connection, column, after)));
  const updates: Sql[] = [];
  for (const [row, cell] of rows) {
    for (const [packedAs, old] of valuesIn(column, String(cell))) {
      // An external column may hold what others wrote.
      const { data: sealed } = Sealed.safeParse(jsonOf(old));
      if (!sealed) continue;
      if (sealed.keyId === tally.keyId) {
        tally.current++;
        continue;
      }
      const fresh = sealer.reseal(sealed, column.ownerOf(packedAs?.replace(/:secret$/, '')));
      if (!fresh) tally.cannotOpen(column.name);
      else {
        const { assignment, isUnchanged } = replacing(connection, column, packedAs, old, JSON.stringify(fresh));
        updates.push(sql`update ${table} set ${assignment} where ${key} = ${row} and ${isUnchanged} returning 1`);
      }
    }
  }
  if (updates.length > 0) {
    tally.resealed += await connection.transaction(undefined, async (db) => {
      let count = 0;
      for (const update of updates) count += (await db.rows(update)).length;
      return count;
    });
  }
  return rows[PAGE - 1]?.[0] ?? null;
}

function pageOf(connection: Connection, { table, id, key, isPack }: SealedColumn, after: Cells[number]): Sql {
  const value = sql`cast(${isPack ? valuesOf(connection).packedSecrets(id) : id} as text)`;
  const isNext = after === null ? sql`` : sql`and ${key} > ${after}`;
  return sql`select ${key}, ${value} from ${table} where ${value} like '%keyId%' ${isNext} order by 1 limit ${sql.lit(PAGE)}`;
}

const valuesIn = ({ isPack }: SealedColumn, cell: string): [packedAs: string | undefined, text: string][] =>
  isPack ? Object.entries(JSON.parse(cell) as Record<string, string>) : [[undefined, cell]];

/** A value that was written since it was read is left alone. */
function replacing(
  connection: Connection,
  { id }: SealedColumn,
  packedAs: string | undefined,
  old: string,
  fresh: string,
): { assignment: Sql; isUnchanged: Sql } {
  if (packedAs === undefined)
    return { assignment: sql`${id} = ${fresh}`, isUnchanged: sql`cast(${id} as text) = ${old}` };
  const values = valuesOf(connection);
  return {
    assignment: sql`${id} = ${values.pack(id, { [packedAs]: fresh })}`,
    isUnchanged: sql`${values.unpack(id, packedAs, 'text')} = ${old}`,
  };
}
