// A node as `serve` runs it, with a host's projection that keeps its own store and fails now and then.
import { parseArgs } from 'node:util';
import Database from 'better-sqlite3';
import { pino } from 'pino';
import { startApplication } from '../../dist/apps/metaledger/src/serve/application.js';
import { BootServer } from '../../dist/apps/metaledger/src/serve/boot-server.js';
import { readSettings } from '../../dist/apps/metaledger/src/serve/settings.js';

const text = { type: 'string' };
const { values } = parseArgs({ allowPositionals: true, options: { port: text, data: text, store: text } });
const settings = readSettings({ ...values, port: Number(values.port), host: '127.0.0.1' }, process.env);
const [logger, server] = [pino(), new BootServer()];
await server.listen(Number(values.port), '127.0.0.1');
const { service } = await startApplication(server, { ...settings, options: { ...settings.options, logger } });

// It has no key, so a commit that came twice would stand there twice.
const database = new Database(process.env.PROJECTION_FILE);
database.exec('pragma journal_mode = wal; create table if not exists commits (seq integer, json text)');
const insert = database.prepare('insert into commits values (?, ?)');
let calls = 0;
service.projections.add({
  name: 'copy',
  position: () => database.prepare('select coalesce(max(seq), 0) from commits').pluck().get(),
  apply(commit) {
    if (++calls % 211 === 0) throw new Error('It fails before its write.');
    insert.run(commit.seq, JSON.stringify(commit));
    if (calls % 307 === 0) throw new Error('It fails after its write.');
  },
});
logger.info({ url: server.url }, 'ready');
