import Database from 'better-sqlite3';
import { Client } from 'pg';
import { ok } from '../test/support/client';
import { numbers, onEachDatabase } from './databases';
import { besideReads, compare, report, timed } from './measure';

const text = { type: 'text' };

const OBJECTS = [
  { name: 'firm', fields: { region: text } },
  {
    name: 'deal',
    fields: {
      stage: text,
      amount: { type: 'currency', scale: 2 },
      closes: { type: 'date' },
      firm: { type: 'lookup', reference: 'firm' },
    },
  },
];

const SALES = {
  name: 'sales',
  label: 'Sales',
  object: 'deal',
  dimensions: [
    { name: 'region', field: 'firm.region' },
    { name: 'month', field: 'closes', dateGranularity: 'month' },
  ],
  measures: [
    { name: 'deals', aggregate: 'count' },
    { name: 'revenue', aggregate: 'sum', field: 'amount' },
    { name: 'won', aggregate: 'sum', field: 'amount', filter: { stage: 'won' } },
    { name: 'largest', aggregate: 'max', field: 'amount' },
  ],
};

/** The baseline knows that amounts have two decimals, and adds whole cents on SQLite. */
const DIALECTS = {
  SQLite: {
    day: (n) => `date('2023-01-01', '+' || (${n}) || ' days')`,
    month: 'substr(d.closes, 1, 7)',
    sum: (where) => `sum(cast(round(d.amount * 100) as integer)) ${where} / 100.0`,
    async open(file) {
      const database = new Database(file, { readonly: true });
      return { run: async (sql) => database.prepare(sql).raw().all(), close: () => database.close() };
    },
  },
  PostgreSQL: {
    day: (n) => `date '2023-01-01' + (${n})::int`,
    month: "date_trunc('month', d.closes::timestamp)",
    sum: (where) => `sum(d.amount::numeric) ${where}`,
    async open(connectionString) {
      const client = new Client({ connectionString });
      await client.connect();
      return { run: async (text) => (await client.query({ text, rowMode: 'array' })).rows, close: () => client.end() };
    },
  },
};

async function measure(driver, server, place, execute) {
  const { day, month, sum, open } = DIALECTS[driver];
  const [measures, dimensions] = [SALES.measures, SALES.dimensions].map((all) => all.map(({ name }) => name));
  const widgets = measures.map((name) => ({ id: name, dataset: 'sales', values: [name], dimensions }));
  ok(
    await server.post('/apply', {
      objects: OBJECTS,
      datasets: [SALES],
      dashboards: [{ name: 'board', label: 'Board', widgets }],
    }),
  );
  for (const { name } of OBJECTS) ok(await server.get(`/data/${name}`));
  await execute(`${numbers(5000)} insert into firm (id, region) select 'f' || n, 'r' || (n % 7) from numbers`);
  await execute(`${numbers(1_000_000)} insert into deal (id, stage, amount, closes, firm)
    select 'd' || n, case when n % 3 = 0 then 'won' else 'open' end, (n % 99991) / 100.0, ${day('n % 1093')}, 'f' || (1 + n % 4999) from numbers`);
  if (driver !== 'SQLite') await execute('vacuum analyze');

  const database = await open(place);
  const byHand = () =>
    database.run(`select f.region, ${month}, count(*), ${sum('')}, ${sum("filter (where d.stage = 'won')")}, max(d.amount)
      from deal d left join firm f on f.id = d.firm group by 1, 2 order by 1, 2`);
  const ask = async (selection) =>
    ok(await server.post('/analytics/dataset/query', { datasetName: 'sales', selection })).rows;
  const ours = () => ask({ measures, dimensions });
  const figuresIn = (rows) => JSON.stringify(rows.map((row) => Object.values(row).slice(2).map(Number)));
  if (figuresIn(await ours()) !== figuresIn(await byHand())) throw new Error('The two results differ.');
  const turns = { rounds: 7, warmUps: 0 };
  await compare(
    `${driver}: a join, months and four measures`,
    'ms',
    () => timed(ours),
    ['SQL by hand', () => timed(byHand)],
    turns,
  );
  await database.close();

  const dashboard = async () => {
    const reply = ok(await server.post('/analytics/dashboard/query', { dashboardName: 'board' }));
    if (reply.widgets.some(({ error }) => error)) throw new Error('A widget failed.');
  };
  const inTurn = async () => {
    for (const name of measures) await ask({ measures: [name], dimensions });
  };
  await compare(
    `${driver}: a dashboard of four widgets`,
    'ms',
    () => timed(dashboard),
    ['one after another', () => timed(inTurn)],
    { ...turns, rounds: 3 },
  );
  report(`${driver}: the longest read meanwhile`, (await besideReads(server, dashboard)).longest, 'ms');
}

export const figures = (sandbox) => onEachDatabase(sandbox, measure);
