import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { columnKeyOf, keyWithin } from '@metaledger/catalog';
import { fieldError } from '@metaledger/databases';
import type { Db } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { likeText, numberPartsOf } from '@metaledger/model';
import { type Column, inSystemScope, isGlobalKey, ownerOfRows, type Table, uniqueKeysOf } from '../columns/table';
import type { Values } from '../rules/value-checks';
import { comparison } from '../sql/comparison';
import { allOf, isIn } from '../sql/conditions';
import { valuesOf } from '../sql/dialects';
import { within } from '../sql/scope';
import { COUNTERS, digest } from '../tables/managed-layout';
import { MOST_COUNT_DIGITS, NumberFormat } from './number-format';

const TRIED_AT_ONCE = 500;
const LARGEST_INTEGER = 2_000_000_000;

/** For each column as a definition has it, the highest number that its rows had when this node first looked. */
const floors = new WeakMap<Column, LRUCache<string, number>>();

/** The numbers of one autonumber field. Each organization, and each value of its `{field}` parts, counts by itself. */
export class Series {
  private readonly format: NumberFormat;
  /** Its row among the counters. */
  private readonly key: [object: string, field: string];

  constructor(
    private readonly db: Db,
    private readonly table: Table,
    private readonly column: Column,
    values: Values,
  ) {
    const { placement } = table;
    this.format = new NumberFormat(table, column, values);
    const filled = this.format.filled.map(([, text]) => text);
    const owner = ownerOfRows(table);
    const field = columnKeyOf(placement, column.name);
    this.key = [
      owner === undefined ? placement.table : keyWithin(owner, placement.table),
      filled.length === 0 ? field : `${field}:${digest(JSON.stringify(filled))}`,
    ];
  }

  /** A given number that fits the format moves the count past it. */
  async keep(given: string): Promise<void> {
    const count = this.format.countIn(given);
    if (count !== undefined) await this.advance(0, count);
  }

  /** A unique field moves past the numbers that other organizations, or other series, have taken. */
  async next(now: string): Promise<string> {
    const { db, table, column } = this;
    const { object } = table;
    const [lacking] = this.format.filled.find(([, text]) => text === '') ?? [];
    if (lacking) {
      const message = `${quote(lacking.name)} is required, since it is a part of ${quote(column.name)}.`;
      throw fieldError('VALIDATION_FAILED', [{ field: lacking.name, code: 'required', message }]);
    }
    const owner = ownerOfRows(table);
    const first = await this.advance(1, await this.floor());
    const keys = uniqueKeysOf(object).filter((key) => key.includes(column.name));
    if (
      keys.length === 0 &&
      !this.format.isAmbiguous &&
      first > (owner === undefined ? 0 : await this.lastBeforeDivision())
    )
      return this.format.textOf(first, now);
    const searched = keys.some((key) => isGlobalKey(object, key)) ? inSystemScope(table) : table;
    for (let [from, count] = [first, 1]; ; [from, count] = [from + count, TRIED_AT_ONCE]) {
      const texts = Array.from({ length: count }, (_, at) => this.format.textOf(from + at, now));
      const rows = await db.rows(
        sql`select ${column.id} from ${table.id} where ${within(searched, isIn(column.id, texts))}`,
      );
      const taken = new Set(rows.flat());
      const free = texts.findIndex((text) => !taken.has(text));
      if (free >= 0) return this.format.textOf(from + free === first ? first : await this.advance(0, from + free), now);
    }
  }

  /** The field may have been a text, or had another format, so the counter does not know every number. */
  private async floor(): Promise<number> {
    const known =
      floors.get(this.column) ?? new LRUCache<string, number>({ maxSize: 10_000, sizeCalculation: () => 1 });
    const key = this.key.join();
    const floor = known.get(key) ?? (await this.highest());
    floors.set(this.column, known.set(key, floor));
    return floor;
  }

  private async highest(): Promise<number> {
    const { db, table, column } = this;
    const [before, after] = this.format.around;
    const length = sql`(length(${column.id}) - ${sql.lit(before.length + after.length)})`;
    const digits = sql`substr(${column.id}, ${sql.lit(before.length + 1)}, ${length})`;
    const number = sql`case when ${length} between 1 and ${sql.lit(MOST_COUNT_DIGITS)} then case when ltrim(${digits}, '0123456789') = '' then cast(${digits} as bigint) end end`;
    const pattern = [before, after]
      .map((side) => side.map((one) => (one === null ? '_' : likeText(one))).join(''))
      .join('%');
    const ofSeries = this.format.isAmbiguous
      ? this.format.filled.map(([source, text]) => comparison(table, source, '=', text))
      : [];
    const fits = allOf([valuesOf(table).like(column.id, pattern, false), ...ofSeries]);
    return Number((await db.rows(sql`select max(${number}) from ${table.id} where ${within(table, fits)}`))[0]?.[0]);
  }

  /** Raises the count to `floor`, and then by `step`. */
  private async advance(step: number, floor: number): Promise<number> {
    const { db, table } = this;
    const counters = sql.id(table.schema, COUNTERS);
    if (floor > LARGEST_INTEGER) await table.dialect.widenInteger(db, counters, sql`last`);
    const least = sql.lit(floor + step);
    const rows = await db.rows(sql`
      insert into ${counters} as counter values (${sql.join(this.key)}, ${least})
      on conflict (object, field) do update
      set last = case when counter.last > ${sql.lit(floor)} then counter.last + ${sql.lit(step)} else ${least} end returning last`);
    return Number(rows[0]?.[0]);
  }

  /** A row from that time may have been given to the organization, with its number. */
  private async lastBeforeDivision(): Promise<number> {
    const { schema, placement } = this.table;
    const [[last = 0] = []] = await this.db.rows(sql`
      select last from ${sql.id(schema, COUNTERS)} where object = ${placement.table} and field = ${this.key[1]}`);
    return Number(last);
  }
}

export const numberedColumns = ({ managed, columns }: Table): Column[] =>
  managed ? [...columns.values()].filter(({ field }) => field.type === 'autonumber') : [];

export const hasSeveralSeries = (table: Table): boolean =>
  numberedColumns(table).some(({ field }) => numberPartsOf(field).some(({ kind }) => kind === 'field'));

/** Tells the counters of the numbers that a migration brings along. */
export async function keepNumbers(db: Db, table: Table, values: Values, held = values): Promise<void> {
  for (const column of numberedColumns(table)) {
    const given = values.get(column);
    if (typeof given === 'string') await new Series(db, table, column, held).keep(given);
  }
}
