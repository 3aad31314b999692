import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { chain, hashOf, openLog } from '@metaledger/event-log';
import { Client, ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { STORES } from '../support/stores';

/** These files are frozen. If this test fails, the code must change, not they. */
const fixture = (name) => join(__dirname, '../fixtures/0.1.0', name);
const { env, tokens, replies } = JSON.parse(readFileSync(fixture('expected.json'), 'utf8'));

const sandbox = useNodes();

async function expectEverything(options) {
  const api = await sandbox.start({ env, ...options, definitions: fixture('definitions.json') });
  // A later version may add keys to a reply, and take none away.
  for (const [route, expected] of Object.entries(replies))
    expect([route, ok(await api.get(route))]).toMatchObject([route, expected]);
  expect(
    await Promise.all(
      [tokens.active, tokens.revoked].map(async (token) => outcome(await new Client(api.url, token).get('/me'))),
    ),
  ).toEqual(['200', '401 UNAUTHENTICATED']);
  // Nothing listens on its port. To get as far as trying, the secret must have been opened.
  expect(ok(await api.post('/datasources/crm/test')).data.error).toContain('ECONNREFUSED');
  expect(await api.save('page', { name: 'later', label: 'Later' })).toMatchObject({ success: true });
}

it('holds every kind of event', () => {
  const events = new Set(
    [...readFileSync(fixture('log.backup'), 'utf8').matchAll(/"event":"(\w+)"/g)].map(([, name]) => name),
  );
  expect(events.size).toBe(18);
});

it('opens as a SQLite file', async () => {
  const data = join(sandbox.folder(), 'data');
  mkdirSync(data);
  writeFileSync(join(data, 'log.db'), gunzipSync(readFileSync(fixture('log.db.gz'))));
  await expectEverything({ data });
});

it("starts a copy that names no base from the environment's body at its first save", async () => {
  const api = await sandbox.start();
  await api.stop();
  const log = await openLog(`sqlite:${join(api.data, 'log.db')}`);
  const { code } = JSON.parse((await log.read('catalog', 1, 1, { payloads: false }))[0].header);
  for (const [organizationId, version, description, label] of [
    [undefined, 1, 'First', 'Home'],
    ['north', 1, 'First', 'North'],
    [undefined, 2, 'Second', 'Home'],
    ['north', 2, 'First', 'Ours'],
  ]) {
    const [head, body] = [await log.head('catalog'), JSON.stringify({ name: 'home', label, description })];
    const events = [{ event: 'ItemSaved', type: 'page', name: 'home', organizationId, version, hash: hashOf(body) }];
    const content = { v: 1, actor: 'admin', command: 'save', code, events };
    await log.append('catalog', head, [chain(head, new Date().toISOString(), content, [body]).record]);
  }
  await log.close();
  const north = (await api.start()).inOrganization('north');
  ok(await north.post('/meta/page/home/rebase'));
  expect(await north.read('page', 'home')).toMatchObject({ description: 'Second', label: 'Ours' });
});

for (const { kind, available, create } of STORES) {
  describeIf(available)(`restored into ${kind}`, () => {
    it('serves all that it held', async () => {
      const store = await create(sandbox);
      expect((await sandbox.cli(['restore', fixture('log.backup'), '--store', store])).status).toBe(0);
      // That version kept its records in SQLite, whatever the log.
      await expectEverything({
        store,
        env: { ...env, METALEDGER_DEFAULT_DATASOURCE: `sqlite:${join(sandbox.folder(), 'default.db')}` },
      });
    });
  });
}
