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
  const run = (text, values) => {
    if (!prepared.has(text)) prepared.set(text, db.prepare(text.replace(/\$\d/g, '?')));
    return prepared.get(text).get(values);
  };
  return { read: run, write: db.transaction(run).immediate };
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
  return { read: async (text, values) => (await pool.query(text, values)).rows[0], write };
}

const { read, write } = place.startsWith('postgres') ? postgres() : sqlite();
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
console.log(await app.listen({ port: 0, host: '127.0.0.1' }));
