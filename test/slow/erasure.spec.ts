import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { chain, hashOf, openLog } from '@metaledger/event-log';
import { page } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { describeIf } from '../support/programs';
import { eventually, useSandbox } from '../support/server';
import { storeHolds } from '../support/stored-bytes';
import { STORES } from '../support/stores';

const sandbox = useSandbox();
const MARKER = 'marker-91be04';
const leaked = page('help', { description: MARKER });
const erase = async (api, item = 'page/help') => ok(await api.post(`/meta/${item}/erase`, { reason: 'It was pasted' }));

async function leak(api) {
  const { seq } = await api.save('page', leaked);
  await api.save('page', page('help'));
  return seq;
}

for (const { kind, available, create } of STORES) {
  const physical = !kind.includes('EventStoreDB');

  describeIf(available)(`erasure on ${kind}`, () => {
    it('reaches a node that has the body cached, and one that lags behind it', async () => {
      const store = await create(sandbox);
      const [api, warm, lagging] = await Promise.all([1, 2, 3].map(() => sandbox.start({ store })));
      lagging.child.kill('SIGSTOP');
      const at = await leak(api);
      expect(await warm.read('page', 'help', `?at=${at}&minSeq=${at}`)).toMatchObject(leaked);
      const { seq, ...reply } = await erase(api);
      expect([reply.physical, await storeHolds(store, MARKER)]).toEqual([physical, !physical]);
      lagging.child.kill('SIGCONT');
      for (const node of [warm, lagging]) {
        await eventually(async () =>
          expect(await node.read('page', 'help', `?minSeq=${seq}`)).toMatchObject(page('help')),
        );
        expect(outcome(await node.get(`/meta/page/help?at=${at}`))).toBe('410 ERASED');
        expect((await node.get('/log/export')).text).not.toContain(MARKER);
      }
      for (const node of [warm, lagging]) await node.save('page', page('help', { label: node.url }));
    });

    it('leaves a backup that lacks the body, and restores to a store that never had it', async () => {
      const store = await create(sandbox);
      const api = await sandbox.start({ store });
      const at = await leak(api);
      await erase(api);
      const verified = JSON.parse((await sandbox.cli(['verify', '--store', store, '--json'])).stdout);
      expect(verified).toMatchObject({ ok: true, erased: Number(physical), stillStored: Number(!physical) });
      const file = join(sandbox.folder(), 'backup');
      await sandbox.cli(['backup', file, '--store', store]);
      const fresh = physical ? await create(sandbox) : `${store}&streamPrefix=second`;
      expect((await sandbox.cli(['restore', file, '--store', fresh])).status).toBe(0);
      const restored = await sandbox.start({ store: fresh });
      expect([await restored.head(), await storeHolds(fresh, MARKER)]).toEqual([await api.head(), false]);
      expect(outcome(await restored.get(`/meta/page/help?at=${at}`))).toBe('410 ERASED');
      expect(restored.output).not.toContain('still in the store');
    });

    it('is finished at the next boot, after a crash between its commit and the removal', async () => {
      const store = await create(sandbox);
      const api = await sandbox.start({ store });
      const at = await leak(api);
      const [{ ts, code, ...head }] = ok(await api.get('/log?order=desc')).commits;
      await api.stop('SIGKILL');
      const bodies = [{ hash: hashOf(JSON.stringify(leaked)), seqs: [at] }];
      const events = [{ event: 'BodiesErased', type: 'page', name: 'help', versions: [1], bodies }];
      const log = await openLog(store);
      await log.append('catalog', head, [chain(head, ts, { actor: 'admin', command: 'erase', code, events }).record]);
      await log.close();
      expect(await storeHolds(store, MARKER)).toBe(true);
      await api.start();
      expect([await storeHolds(store, MARKER), api.output.includes('still in the store')]).toEqual([
        !physical,
        !physical,
      ]);
    });

    it('does not break an export that is under way', async () => {
      const api = await sandbox.start({ store: await create(sandbox) });
      for (let n = 0; n < 60; n++) await api.save('page', page('filler', { description: `${n}`.padEnd(450_000, '.') }));
      await leak(api);
      const response = await fetch(`${api.url}/api/v1/log/export`, {
        headers: { authorization: `Bearer ${api.token}` },
      });
      const { seq } = await erase(api);
      const exported = await response.text();
      expect(exported.includes(MARKER)).toBe(false);
      const verified = await sandbox.cli([
        'verify',
        '--json',
        '--file',
        join(sandbox.folder({ log: exported }), 'log'),
      ]);
      expect(JSON.parse(verified.stdout)).toMatchObject({ ok: true, commits: seq, erased: 1 });
    });
  });
}

it('leaves no byte in a SQLite file that the first release wrote', async () => {
  const data = join(sandbox.folder(), 'data');
  const fixture = (name) => join(__dirname, '../fixtures/0.1.0', name);
  mkdirSync(data);
  writeFileSync(join(data, 'log.db'), gunzipSync(readFileSync(fixture('log.db.gz'))));
  const api = await sandbox.start({ data, definitions: fixture('definitions.json') });
  const [store, old] = [`sqlite:${join(data, 'log.db')}`, '"name":"sales","label":"sales"'];
  expect(await storeHolds(store, old)).toBe(true);
  // The body is the base of this organization's copy, and so in use until that goes.
  for (const scope of [api.inOrganization('north'), api]) ok(await scope.delete('/meta/dashboard/sales'));
  expect((await erase(api, 'dashboard/sales')).physical).toBe(true);
  expect(await storeHolds(store, old)).toBe(false);
  expect((await sandbox.cli(['verify', '--data', data])).status).toBe(0);
});
