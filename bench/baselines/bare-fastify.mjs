// The floor for reads and saves: Fastify with no authentication, no checks and no log.
import Database from 'better-sqlite3';
import Fastify from 'fastify';

const [file, reply] = process.argv.slice(2);
const db = new Database(file);
db.pragma('page_size = 8192');
db.pragma('journal_mode = WAL');
db.pragma('synchronous = FULL');
db.exec('create table items (seq integer primary key, name text, body text)');
const insert = db.prepare('insert into items (name, body) values (?, ?)');
const insertAll = db.transaction((group) =>
  group.map(({ name, body }) => insert.run(name, JSON.stringify(body)).lastInsertRowid),
);

let waiting = [];

function commit() {
  const group = waiting;
  waiting = [];
  insertAll(group).forEach((seq, at) => group[at].resolve({ success: true, seq }));
}

const app = Fastify();
app.get('/api/v1/meta/:type/:name', (_request, response) => response.type('application/json').send(reply));
app.put(
  '/api/v1/meta/:type/:name',
  ({ params: { name }, body }) =>
    new Promise((resolve) => waiting.push({ name, body, resolve }) === 1 && setImmediate(commit)),
);
console.log(await app.listen({ port: 0, host: '127.0.0.1' }));
