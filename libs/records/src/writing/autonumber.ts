import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { columnKeyOf, keyWithin } from '@metaledger/catalog';
import { fieldError } from '@metaledger/databases';
import type { Db } from '@metaledger/datasources';
import { quote } from '@metaledger/json';
import { likeText, mayNumberBy, type NumberPart, numberPartsOf } from '@metaledger/model';
import { textOfValue } from '../columns/codec';
import {
  type Column,
  inSystemScope,
  isBlank,
  isGlobalKey,
  ownerOfRows,
  type Table,
  tableId,
  uniqueKeysOf,
} from '../columns/table';
import type { Values } from '../rules/value-checks';
import { isIn } from '../sql/conditions';
import { valuesOf } from '../sql/dialects';
import { within } from '../sql/scope';
import { COUNTERS, digest } from '../tables/managed-layout';

const TRIED_AT_ONCE = 500;
const MOST_DIGITS = 15;
const LARGEST_INTEGER = 2_000_000_000;

/** For each column as a definition has it, the highest number that its rows had when this node first looked. */
const floors = new WeakMap<Column, LRUCache<string, number>>();

/** The numbers of one autonumber field. Each organization, and each value of its `{field}` parts, counts by itself. */
export class Series {
  private readonly parts: NumberPart[];
  /** Its row among the counters. */
  private readonly key: [object: string, field: string];

  constructor(
    private readonly db: Db,
    private readonly table: Table,
    private readonly column: Column,
    values: Values,
  ) {
    const { placement } = table;
    const filled: string[] = [];
    this.parts = numberPartsOf(column.field).map((part) => {
      const source = part.kind === 'field' ? table.columns.get(part.name) : undefined;
      if (!source || !mayNumberBy(source.field)) return part;
      const value = values.get(source) ?? null;
      filled.push(isBlank(value) ? '' : textOfValue(value));
      return isBlank(value) ? part : { kind: 'text', text: textOfValue(value) };
    });
    const owner = ownerOfRows(table);
    const field = columnKeyOf(placement, column.name);
    this.key = [
      owner === undefined ? placement.table : keyWithin(owner, placement.table),
      filled.length === 0 ? field : `${field}:${digest(JSON.stringify(filled))}`,
    ];
  }

  /** A given number that fits the format moves the count past it. */
  async keep(given: string): Promise<void> {
    const { before, after } = this.around(
      (text) => text,
      (text) => '0'.repeat(text.length),
    );
    const digits = given.slice(before.length, given.length - after.length);
    const fits = /^\d+$/.test(digits) && digits.length <= MOST_DIGITS;
    const undated = (text: string): string => text.replace(/\d/g, '0');
    if (fits && undated(before + digits + after) === undated(given)) await this.advance(0, Number(digits));
  }

  /** A unique field moves past the numbers that other organizations, or other series, have taken. */
  async next(now: string): Promise<string> {
    const { db, table, column } = this;
    const { object } = table;
    const lacking = this.parts.find(
      (part) => part.kind === 'field' && mayNumberBy(table.columns.get(part.name)?.field ?? { type: 'json' }),
    );
    if (lacking?.kind === 'field') {
      const message = `${quote(lacking.name)} is required, since it is a part of ${quote(column.name)}.`;
      throw fieldError('VALIDATION_FAILED', [{ field: lacking.name, code: 'required', message }]);
    }
    const owner = ownerOfRows(table);
    const first = await this.advance(1, await this.floor());
    const keys = uniqueKeysOf(object).filter((key) => key.includes(column.name));
    if (keys.length === 0 && first > (owner === undefined ? 0 : await this.lastBeforeDivision()))
      return this.textOf(first, now);
    const searched = keys.some((key) => isGlobalKey(object, key)) ? inSystemScope(table) : table;
    for (let [from, count] = [first, 1]; ; [from, count] = [from + count, TRIED_AT_ONCE]) {
      const texts = Array.from({ length: count }, (_, at) => this.textOf(from + at, now));
      const rows = await db.rows(
        sql`select ${column.id} from ${table.id} where ${within(searched, isIn(column.id, texts))}`,
      );
      const taken = new Set(rows.flat());
      const free = texts.findIndex((text) => !taken.has(text));
      if (free >= 0) return this.textOf(from + free === first ? first : await this.advance(0, from + free), now);
    }
  }

  private textOf(number: number, now: string): string {
    const dates: Record<string, string> = {
      YYYY: now.slice(0, 4),
      YY: now.slice(2, 4),
      MM: now.slice(5, 7),
      DD: now.slice(8, 10),
    };
    const written = (part: NumberPart): string =>
      part.kind === 'count'
        ? String(number).padStart(part.width, '0')
        : part.kind === 'date'
          ? part.text.replace(/YYYY|YY|MM|DD/g, (token) => dates[token] ?? token)
          : part.text;
    return this.parts.map(written).join('');
  }

  /** What stands before the count, and after it. */
  private around(plain: (text: string) => string, digits: (text: string) => string): { before: string; after: string } {
    const at = this.parts.findIndex(({ kind }) => kind === 'count');
    const texts = this.parts.map((part) =>
      part.kind === 'count'
        ? digits('0'.repeat(part.width))
        : part.kind === 'date'
          ? digits(part.text)
          : plain(part.text),
    );
    return { before: texts.slice(0, at).join(''), after: texts.slice(at + 1).join('') };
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
    const blanks = (text: string): string => '_'.repeat(text.length);
    const pattern = this.around(likeText, blanks);
    const [before, after] = Object.values(this.around((text) => text, blanks)).map(
      (text) => Array.from(text).length,
    ) as [number, number];
    const length = sql`(length(${column.id}) - ${sql.lit(before + after)})`;
    const digits = sql`substr(${column.id}, ${sql.lit(before + 1)}, ${length})`;
    const number = sql`case when ${length} between 1 and ${sql.lit(MOST_DIGITS)} then case when ltrim(${digits}, '0123456789') = '' then cast(${digits} as bigint) end end`;
    const fits = valuesOf(table).like(column.id, `${pattern.before}%${pattern.after}`, false);
    return Number((await db.rows(sql`select max(${number}) from ${table.id} where ${within(table, fits)}`))[0]?.[0]);
  }

  /** Raises the count to `floor`, and then by `step`. */
  private async advance(step: number, floor: number): Promise<number> {
    const { db, table } = this;
    const counters = tableId(table.schema, COUNTERS);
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
      select last from ${tableId(schema, COUNTERS)} where object = ${placement.table} and field = ${this.key[1]}`);
    return Number(last);
  }
}

export const numberedColumns = ({ managed, columns }: Table): Column[] =>
  managed ? [...columns.values()].filter(({ field }) => field.type === 'autonumber') : [];

/** Tells the counters of the numbers that a migration brings along. */
export async function keepNumbers(db: Db, table: Table, values: Values, held = values): Promise<void> {
  for (const column of numberedColumns(table)) {
    const given = values.get(column);
    if (typeof given === 'string') await new Series(db, table, column, held).keep(given);
  }
}
