import fc from 'fast-check';
import { choice, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { onPostgres, onSqlite } from '../records/external-databases';
import { RECORD_STORES } from '../records/stores';
import { ok } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { seed } from '../support/seed';
import { dealView, FORMULAS, matches, sorted, summaryOf } from './query-model';

const sandbox = useNodes();
const RUNS = Number(process.env.METALEDGER_TEST_RUNS ?? 120);

const orNull = (values) => fc.option(values, { freq: 5 });
const amount = fc
  .oneof(fc.integer({ min: -1500, max: 3000 }), fc.constantFrom(0, 35, 435, 1010, 2020))
  .map((count) => count / 100);
// prettier-ignore
const word = fc.constantFrom(
  '', ' ', 'a', 'A', 'Apfel', 'Äpfel', 'apfel ', 'Zoë', 'zoe', 'Øre', 'Straße', 'STRASSE', 'ss', 'Ёж', 'еж', 'Яблоко', 'ЯБ', 'ΟΔΟΣ', 'οδος', 'σ',
  '50%', '5_', '%', '_', '\\', '*', '[a]', "it's",
);
const day = fc.constantFrom('2025-03-08', '2025-03-09', '2025-03-10', '2025-03-11');
const time = fc
  .tuple(day, fc.constantFrom('00:00:00.000', '04:30:00.000', '11:00:00.000', '18:30:00.000', '23:59:59.999'))
  .map(([on, at]) => `${on}T${at}Z`);
const tag = fc.constantFrom('red', 'green', 'blue');
const zone = fc.constantFrom('UTC', 'America/New_York', 'Asia/Kolkata', 'Pacific/Auckland');

const FIRMS = fc
  .sample(fc.record({ title: orNull(word), cap: orNull(amount) }), { seed, numRuns: 7 })
  .map((firm, n) => ({ id: `f${n}`, ...firm }));
const DEALS = fc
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
const VIEWS = DEALS.map((deal) => dealView(deal, FIRMS));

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

const NUMBERS = ['amount', 'firm.cap', 'total', 'share', 'padded', 'doubled', 'age'];
const TEXTS = ['title', 'firm.title', 'caption'];
const { filter } = fc.letrec((tie) => ({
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
const direction = fc.constantFrom('asc', 'desc');
const orderBy = fc.array(
  fc.record({
    field: fc.constantFrom(...NUMBERS, ...TEXTS, 'at', 'day', 'won', 'band', 'is_half', 'timing'),
    order: direction,
    alphabetical: fc.boolean(),
  }),
  { maxLength: 2 },
);

const money = { type: 'currency', scale: 2 };
const DEAL_FIELDS = {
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
const FIRM_FIELDS = { title: text, cap: money };

/** Each gives a client, and a way to give an object its fields. */
const PLACES = RECORD_STORES.flatMap(({ store, available, env }) => {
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

for (const { title, available, open } of PLACES) {
  describeIf(available)(title, () => {
    it('filter, sort and add up as a plain model does', async () => {
      const { api, define } = await open();
      await define('firm', FIRM_FIELDS);
      await define('deal', DEAL_FIELDS);
      ok(await api.post('/data/firm/createMany', FIRMS));
      const { records } = ok(await api.post('/data/deal/createMany', DEALS));
      expect(VIEWS).toMatchObject(
        records.map((record) => Object.fromEntries(Object.keys(DEAL_FIELDS).map((name) => [name, record[name]]))),
      );

      const pages = fc.asyncProperty(filter, orderBy, zone, fc.nat(3), async (where, orderBy, timezone, offset) => {
        const page = ok(
          await api.post('/data/deal/query', { where, orderBy, timezone, offset, limit: 20, fields: ['id'] }),
        );
        const wanted = sorted(
          VIEWS.filter((view) => matches(view, where, timezone)),
          orderBy,
        ).map(({ id }) => id);
        expect([page.records.map(({ id }) => id), page.total]).toEqual([
          wanted.slice(offset, offset + 20),
          wanted.length,
        ]);
      });
      await fc.assert(pages, { seed, numRuns: RUNS });

      const operation = fc.constantFrom('sum', 'avg', 'min', 'max', 'count');
      const sums = fc.asyncProperty(
        operation,
        fc.constantFrom(...NUMBERS),
        filter,
        direction,
        zone,
        async (operation, field, filter, order, timezone) => {
          const summaryOperations = { object: 'deal', function: operation, field, filter };
          await define('firm', { ...FIRM_FIELDS, figure: { type: 'summary', scale: 2, summaryOperations } });
          const wanted = FIRMS.map(({ id }) => {
            const deals = VIEWS.filter((view) => view.firm === id && matches(view, filter, timezone));
            return {
              id,
              figure: summaryOf(
                operation,
                deals.map((deal) => deal[field]),
              ),
            };
          });
          const orderBy = [{ field: 'figure', order }];
          const firms = async (where?) =>
            ok(await api.post('/data/firm/query', { where, orderBy, timezone, fields: ['figure'] })).records;
          expect(await firms()).toEqual(sorted(wanted, orderBy));
          const { figure } = wanted.at(-1)!;
          expect(await firms({ figure })).toEqual(sorted(wanted, orderBy).filter((firm) => firm.figure === figure));
        },
      );
      await fc.assert(sums, { seed, numRuns: RUNS / 4 });
    }, 120_000);
  });
}
