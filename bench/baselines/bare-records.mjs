// The floor for records: the same SQL behind Fastify, with no authentication and no checks.
import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';
import Fastify from 'fastify';
import pg from 'pg';

const [place] = process.argv.slice(2);

function sqlite() {
  const db = new Database(place);
  db.pragma('synchronous = FULL');
  const prepared = new Map();
  const statement = (text) => {
    if (!prepared.has(text)) prepared.set(text, db.prepare(text.replace(/\$\d+/g, '?')));
    return prepared.get(text);
  };
  const run = (text, values) => statement(text).get(values);
  return { read: run, write: db.transaction(run).immediate, list: (text, values) => statement(text).all(values) };
}

function postgres() {
  const pool = new pg.Pool({ connectionString: place });
  async function write(text, values) {
    const client = await pool.connect();
    await client.query('begin');
    const { rows } = await client.query(text, values);
    await client.query('commit');
    client.release();
    return rows[0];
  }
  const list = async (text, values) => (await pool.query(text, values)).rows;
  return { read: async (text, values) => (await list(text, values))[0], write, list };
}

const { read, write, list } = place.startsWith('postgres') ? postgres() : sqlite();
const reply = (record) => ({ object: 'small', id: record.id, record });

const app = Fastify();
app.get('/api/v1/data/small/:id', async ({ params }) =>
  reply(await read('select * from small where id = $1', [params.id])),
);
app.post('/api/v1/data/small', async ({ body: { title, region } }) => {
  const now = new Date().toISOString();
  const insert = `insert into small (id, title, region, created_at, created_by, updated_at, updated_by)
    values ($1, $2, $3, $4, $5, $6, $7) returning *`;
  return reply(await write(insert, [`z${Date.now()}${randomUUID()}`, title, region, now, 'admin', now, 'admin']));
});
app.get('/api/v1/data/few_sales', async () => {
  const records = await list(
    'select *, (select count(*) from few_sales) as total from few_sales order by id limit 100',
    [],
  );
  for (const name of ['firm', 'seller']) {
    const ids = [...new Set(records.map((record) => record[name]))];
    const named = await list(`select * from ${name} where id in (${ids.map((_, at) => `$${at + 1}`)})`, ids);
    const byId = new Map(named.map((record) => [record.id, record]));
    for (const record of records) record[name] = byId.get(record[name]);
  }
  return { object: 'few_sales', records, total: Number(records[0].total), hasMore: true };
});
console.log(await app.listen({ port: 0, host: '127.0.0.1' }));
