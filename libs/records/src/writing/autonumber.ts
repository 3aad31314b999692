import { sql } from 'kysely';
import { columnKeyOf, keyWithin } from '@metaledger/catalog';
import type { Db } from '@metaledger/datasources';
import { type Column, everyRowOf, isGlobalKey, type Table, tableId, uniqueKeysOf, within } from '../columns/table';
import { isIn } from '../sql/conditions';
import { COUNTERS } from '../tables/managed-layout';

const TRIED_AT_ONCE = 500;

/** `autonumberFormat` may hold `{0000}` for the padded number, and `{YYYY}`, `{MM}` and `{DD}`. */
function formatted(format: string, number: number, now: string): string {
  const [year = '', month = '', day = ''] = now.slice(0, 10).split('-');
  return (/\{0+\}/.test(format) ? format : `${format}{0}`)
    .replace(/\{(0+)\}/g, (_, zeros: string) => String(number).padStart(zeros.length, '0'))
    .replace(/\{[YMD]+\}/g, (token) =>
      token.slice(1, -1).replace('YYYY', year).replace('YY', year.slice(2)).replace('MM', month).replace('DD', day),
    );
}

/** A unique field moves past the numbers that records have already, as after it was a text field. */
export async function nextNumber(db: Db, table: Table, column: Column, now: string): Promise<string> {
  const { schema, object, placement } = table;
  const owner = table.rows?.organizationId;
  const counted = owner === undefined ? placement.table : keyWithin(owner, placement.table);
  const advance = async (by: number): Promise<number> => {
    const rows = await db.rows(sql`
      insert into ${tableId(schema, COUNTERS)} as counter values (${counted}, ${columnKeyOf(placement, column.name)}, 1)
      on conflict (object, field) do update set last = counter.last + ${sql.lit(by)} returning last`);
    return Number(rows[0]?.[0]);
  };
  const textOf = (number: number): string => formatted(column.field.autonumberFormat ?? '', number, now);
  const first = await advance(1);
  const keys = uniqueKeysOf(object).filter((key) => key.includes(column.name));
  if (keys.length === 0 && first > (owner === undefined ? 0 : await lastBeforeDivision(db, table, column)))
    return textOf(first);
  const searched = owner === undefined || keys.some((key) => isGlobalKey(object, key)) ? everyRowOf(table) : table;
  for (let [from, count] = [first, 1]; ; [from, count] = [from + count, TRIED_AT_ONCE]) {
    const texts = Array.from({ length: count }, (_, at) => textOf(from + at));
    const taken = new Set(
      (
        await db.rows(sql`select ${column.id} from ${table.id} where ${within(searched, isIn(column.id, texts))}`)
      ).flat(),
    );
    const free = texts.findIndex((text) => !taken.has(text));
    if (free >= 0) return textOf(from + free === first ? first : await advance(from + free - first));
  }
}

/** A row from that time may have been given to the organization, with its number. */
async function lastBeforeDivision(db: Db, { schema, placement }: Table, { name }: Column): Promise<number> {
  const [[last = 0] = []] = await db.rows(sql`
    select last from ${tableId(schema, COUNTERS)} where object = ${placement.table} and field = ${columnKeyOf(placement, name)}`);
  return Number(last);
}
