import fc from 'fast-check';
import { onPostgres, onSqlite } from '../records/external-databases';
import { ok } from '../support/client';
import { sharedPostgres } from '../support/postgres';
import { describeIf } from '../support/programs';
import { seed } from '../support/seed';
import { useSandbox } from '../support/server';

/**
 * The database's own client writes each value. What a read gives must then find its row, be sent back with no change,
 * and make a new row that the client reads as it reads the first.
 */

const sandbox = useSandbox();
const VALUES_OF_EACH_TYPE = 8;

const pad = (number, length) => String(number).padStart(length, '0');
const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const decimal = fc
  .tuple(fc.bigInt({ min: -(10n ** 20n), max: 10n ** 20n }), fc.nat(10 ** 8 - 1))
  .map(([whole, part]) => `${whole}.${pad(part, 8)}`);
const seconds = fc.integer({ min: 4e8, max: 4e9 });
const iso = seconds.map((second) => new Date(second * 1000).toISOString().slice(0, 19));
const micros = fc.tuple(iso, fc.nat(999_999)).map(([time, part]) => `${time}.${pad(part, 6)}`);
const text = fc.string({ unit: 'grapheme', maxLength: 8 });
const json = fc
  .jsonValue({ maxDepth: 2, stringUnit: 'grapheme' })
  .filter((value) => value !== null)
  .map((value) => JSON.stringify(value));
const bytes = fc.uint8Array({ maxLength: 70 }).map((array) => Buffer.from(array));
const listOf = (member) => fc.array(fc.option(member), { maxLength: 3 });
const mood = fc.constantFrom('sad', 'ok');

// prettier-ignore
const POSTGRES = {
  smallint: fc.integer({ min: -32768, max: 32767 }), bigint: int64, 'numeric(30, 8)': decimal, real: fc.float().filter((value) => !Object.is(value, -0)), 'double precision': fc.double().filter((value) => !Object.is(value, -0)),
  boolean: fc.boolean(), text, 'char(40)': fc.string({ maxLength: 5 }), uuid: fc.uuid(), bytea: bytes, json, jsonb: json,
  date: fc.oneof(iso, fc.constant('infinity')), timestamp: micros, timestamptz: fc.oneof(micros, fc.constant('0044-03-15 10:00 BC')), time: micros.map((time) => time.slice(11)), timetz: iso.map((time) => `${time.slice(11)}+05:45`),
  interval: fc.nat().map((count) => `${count} milliseconds 2 mons`), inet: fc.ipV4(), money: fc.nat(1e6), point: fc.nat(99).map((x) => `(${x},1.5)`), xml: fc.nat().map((n) => `<a>${n}</a>`), int4range: fc.nat(99).map((n) => `[${n},100)`),
  time_mood: mood, 'time_mood[]': fc.array(mood), vintage: fc.integer(), local_time: micros,
  'text[]': listOf(text), 'bigint[]': listOf(int64), 'numeric(30, 8)[]': listOf(decimal), 'timestamptz[]': listOf(micros), 'boolean[]': listOf(fc.boolean()),
};

// prettier-ignore
const SQLITE = {
  integer: int64, real: fc.double({ noNaN: true }).filter((value) => !Object.is(value, -0)), 'decimal(10, 2)': fc.integer().map((cents) => cents / 100), text, blob: bytes, boolean: fc.constantFrom(0n, 1n), json, '': text,
  date: iso.map((time) => time.slice(0, 10)), time: iso.map((time) => time.slice(11, 16)),
  datetime: iso.map((time) => time.replace('T', ' ')), 'datetime iso': micros.map((time) => `${time}Z`).filter((time) => !time.endsWith('000Z')),
  'timestamp seconds': seconds.map(BigInt), 'timestamp milliseconds': seconds.map((second) => BigInt(second) * 1000n + 7n),
  'timestamp julian': fc.integer({ min: 2_440_000, max: 2_470_000 }).map((day) => day + 0.25),
};

async function roundTrip(open, types, { prelude = '', shown, parameter }) {
  const tables = Object.keys(types).map((_, at) => `t${at}`);
  const schema =
    prelude +
    Object.keys(types)
      .map((type, at) => `create table t${at} (id integer primary key, value ${type})`)
      .join(';');
  const { api, sql } = await open(sandbox, schema, tables);
  for (const [at, [type, arbitrary]] of Object.entries(types).entries()) {
    const values = fc.sample(arbitrary as fc.Arbitrary<unknown>, { seed, numRuns: VALUES_OF_EACH_TYPE });
    for (const [id, value] of values.entries()) await sql(`insert into t${at} values (${id}, ${parameter})`, [value]);
    const stored = () => sql(`select ${shown(type)} as value from t${at} order by id`);
    const [before, { records }] = [await stored(), ok(await api.get(`/data/t${at}`))];
    for (const record of records) {
      const found = ok(await api.post(`/data/t${at}/query`, { where: { value: { $eq: record.value } } })).records;
      expect([type, found]).toEqual([type, expect.arrayContaining([record])]);
      expect([type, found.every(({ value }) => JSON.stringify(value) === JSON.stringify(record.value))]).toEqual([
        type,
        true,
      ]);
      ok(await api.patch(`/data/t${at}/${record.id}`, record));
    }
    ok(
      await api.post(
        `/data/t${at}/createMany`,
        records.map(({ id, value }) => ({ id: id + 100, value })),
      ),
    );
    expect([type, await stored()]).toEqual([type, [...before, ...before]]);
  }
}

describeIf(sharedPostgres)('PostgreSQL', () => {
  it('round-trips values of every column type', () =>
    roundTrip(onPostgres, POSTGRES, {
      prelude: `create type time_mood as enum ('sad', 'ok'); create domain vintage as int; create domain local_time as timestamp;`,
      shown: (type) => (type === 'json' ? 'value::jsonb::text' : 'value::text'),
      parameter: '$1',
    }));
});

it('round-trips values of every SQLite column type', () =>
  roundTrip(onSqlite, SQLITE, { shown: () => 'quote(value)', parameter: '?' }));
