import fc from 'fast-check';
import { choice, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { onPostgres, onSqlite } from '../records/external-databases';
import { RECORD_STORES } from '../records/stores';
import { ok } from '../support/client';
import { seed } from '../support/seed';
import { dealView, FORMULAS } from './query-model';

/** Seeded deals and firms, random filters on them, and each place where they can be stored. */

const orNull = (values) => fc.option(values, { freq: 5 });
const amount = fc
  .oneof(fc.integer({ min: -1500, max: 3000 }), fc.constantFrom(0, 35, 435, 1010, 2020))
  .map((count) => count / 100);
// prettier-ignore
const word = fc.constantFrom(
  '', ' ', 'a', 'A', 'Apfel', 'Äpfel', 'apfel ', 'Zoë', 'zoe', 'Øre', 'Straße', 'STRASSE', 'ss', 'Ёж', 'еж', 'Яблоко', 'ЯБ', 'ΟΔΟΣ', 'οδος', 'σ',
  '50%', '5_', '%', '_', '\\', '*', '[a]', "it's",
);
export const day = fc.constantFrom('2024-12-31', '2025-03-31', '2025-03-08', '2025-03-09', '2025-03-10', '2025-03-11');
const time = fc
  .tuple(day, fc.constantFrom('00:00:00.000', '04:30:00.000', '11:00:00.000', '18:30:00.000', '23:59:59.999'))
  .map(([on, at]) => `${on}T${at}Z`);
const tag = fc.constantFrom('red', 'green', 'blue');
export const zone = fc.constantFrom('UTC', 'America/New_York', 'Asia/Kolkata', 'Pacific/Auckland');

export const FIRMS = fc
  .sample(fc.record({ title: orNull(word), cap: orNull(amount) }), { seed, numRuns: 7 })
  .map((firm, n) => ({ id: `f${n}`, ...firm }));
export const DEALS = fc
  .sample(
    fc.record({
      title: orNull(word),
      amount: orNull(amount),
      qty: orNull(fc.constantFrom(0.5, 1.5, 3, -0.5, 0.25)),
      at: orNull(time),
      day: orNull(day),
      tags: orNull(fc.uniqueArray(tag)),
      won: orNull(fc.boolean()),
      firm: orNull(fc.constantFrom(...FIRMS.slice(1).map(({ id }) => id))),
    }),
    { seed, numRuns: 60, unbiased: true },
  )
  .map((deal, n) => ({ id: `d${n}`, ...deal }));
export const VIEWS = DEALS.map((deal) => dealView(deal, FIRMS));

const tests = (field, values, operators) =>
  fc.oneof(
    ...Object.entries({
      '$eq $ne': orNull(values),
      '$in $nin': fc.array(orNull(values), { maxLength: 3 }),
      $null: fc.boolean(),
      ...operators,
    }).map(([names, operand]) =>
      fc.tuple(fc.constantFrom(...names.split(' ')), operand).map(([name, value]) => ({ [field]: { [name]: value } })),
    ),
  );
const ordered = (field, values) =>
  tests(field, values, { '$gt $gte $lt $lte': values, $between: fc.tuple(values, values) });
const held = (field) => fc.constantFrom(1, ...VIEWS.flatMap((view) => view[field] ?? []));

export const NUMBERS = ['amount', 'firm.cap', 'total', 'share', 'padded', 'doubled', 'age'];
export const TEXTS = ['title', 'firm.title', 'caption'];
export const { filter } = fc.letrec((tie) => ({
  filter: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(
      ...NUMBERS.map((field) => ordered(field, held(field))),
      ...TEXTS.map((field) =>
        tests(field, word, {
          '$gt $lte $contains $notContains $icontains $startsWith $endsWith': word,
          $empty: fc.boolean(),
        }),
      ),
      ordered('at', day),
      ordered('at', time),
      ordered('day', day),
      tests('band', fc.constantFrom('high', 'low'), {}),
      tests('won', fc.boolean(), {}),
      tests('is_half', fc.boolean(), {}),
      tests('timing', fc.constantFrom('same', 'other'), {}),
      fc.constantFrom('$gt', '$lte').map((operator) => ({ at: { [operator]: { $field: 'day' } } })),
      tests('tags', tag, { '$contains $notContains': tag, $empty: fc.boolean() }),
    ),
    fc.record({ $and: fc.array(tie('filter'), { maxLength: 2 }) }),
    fc.record({ $or: fc.array(tie('filter'), { maxLength: 3 }) }),
    fc.record({ $not: tie('filter') }),
  ),
}));
export const direction = fc.constantFrom('asc', 'desc');

const money = { type: 'currency', scale: 2 };
export const DEAL_FIELDS = {
  title: text,
  amount: money,
  qty: { type: 'number' },
  at: { type: 'datetime' },
  day: { type: 'date' },
  tags: { ...choice('red', 'green', 'blue'), multiple: true },
  won: { type: 'boolean' },
  firm: lookup('firm'),
  ...Object.fromEntries(Object.entries(FORMULAS).map(([name, formula]) => [name, { type: 'formula', ...formula }])),
};
export const FIRM_FIELDS = { title: text, cap: money };

/** Each gives a client, and a way to give an object its fields. */
export const placesIn = (sandbox) =>
  RECORD_STORES.flatMap(({ store, available, env }) => {
    const managed = async () => {
      const api = await sandbox.start({ env: await env() });
      return { api, define: (name, fields) => api.save('object', { name, fields }, '?force=true') };
    };
    const ofOrganization = async () => {
      const platform = await sandbox.start({ env: await env() });
      const api = platform.inOrganization('north');
      for (const name of ['firm', 'deal']) {
        await platform.save('object', { name, fields: {}, tenancy: { enabled: true } });
        ok(await platform.inOrganization('south').post(`/data/${name}`, {}));
      }
      return {
        api,
        define: (name, fields) => api.save('object_extension', { name, extend: name, fields }, '?force=true'),
      };
    };
    const external = async () => {
      const schema = `create table firm (id text primary key, title text, cap numeric(12, 2));
      create table deal (id text primary key, title text, amount numeric(12, 2), qty double precision, at timestamp, day date, tags json, won boolean, firm text)`;
      const { api } = await (store === 'SQLite' ? onSqlite : onPostgres)(sandbox, schema, []);
      return {
        api,
        define: (name, fields) =>
          api.save('object', { name, fields, datasource: 'theirs', external: { writable: true } }, '?force=true'),
      };
    };
    return Object.entries({
      'managed tables': managed,
      "an organization's fields": ofOrganization,
      'external tables': external,
    }).map(([kind, open]) => ({ title: `${kind} on ${store}`, available, open }));
  });
