import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataset, datasource, object } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { query } from '../support/postgres';
import { describeIf } from '../support/programs';
import { FaultyProxy } from '../support/proxy';
import { eventually, useSandbox } from '../support/server';
import { startStandIn, STORES } from '../support/stores';

const sandbox = useSandbox();

for (const { kind, available, create } of STORES) {
  describeIf(available)(`two nodes on ${kind}`, () => {
    it('Judged at the head: on any node, for acceptances, refusals, no-ops and tokens', async () => {
      const store = await create(sandbox);
      const [first, second] = await Promise.all([sandbox.start({ store }), sandbox.start({ store })]);
      expect((await first.head()).seq).toBe(1);
      for (let round = 0; round < 15; round++) {
        const name = `n${round}`;
        await first.save('object', object(name));
        const { seq } = await second.save('dataset', dataset(name, name));
        expect((await first.read('dataset', name, `?minSeq=${seq}`)).object).toBe(name);
        await first.save('object', object(name, { label: 'edited' }));
        expect((await second.save('object', object(name))).seq).toBe(seq + 2);

        await first.save('datasource', datasource(name));
        const race = await Promise.all([
          first.delete(`/meta/datasource/${name}`),
          second.trySave('object', object(`${name}_bound`, { datasource: name })),
        ]);
        expect(['200,422 INVALID_METADATA', '409 ITEM_IN_USE,200']).toContain(race.map(outcome).join());
      }
      expect(outcome(await second.get('/meta/object?minSeq=99999'))).toBe('503 SERVICE_UNAVAILABLE');

      const { id, token } = ok(await first.post('/tokens', { name: 'reader-bot', roles: ['reader'] }));
      const reader = new Client(second.url, token);
      expect(outcome(await reader.get('/meta/object'))).toBe('200');
      ok(await first.delete(`/tokens/${id}`));
      await eventually(async () => expect(outcome(await reader.get('/meta/object'))).toBe('401 UNAUTHENTICATED'));
    });

    it('both work with different code, and the past shows the code of the node that wrote', async () => {
      const store = await create(sandbox);
      const old = await sandbox.start({ store, definitions: { objects: [object('task', { label: 'old' })] } });
      const next = await sandbox.start({ store, definitions: { objects: [object('task', { label: 'new' })] } });
      const seqs = [(await old.save('object', object('one'))).seq, (await next.save('object', object('two'))).seq];
      expect([(await old.read('object', 'task')).label, (await next.read('object', 'task')).label]).toEqual([
        'old',
        'new',
      ]);
      for (const node of [old, next]) {
        expect(
          await Promise.all(seqs.map(async (seq) => (await node.read('object', 'task', `?at=${seq}`)).label)),
        ).toEqual(['old', 'new']);
      }
      expect((await old.head()).seq).toBe(4);
    });
  });
}

for (const { kind, available, create } of STORES.slice(1)) {
  describeIf(available)(`a node on ${kind}`, () => {
    it.each(['refusing', 'silent'] as const)(
      'An outage is an error: with a %s store it serves what it has, and recovers',
      async (mode) => {
        const proxy = await FaultyProxy.to(await create(sandbox));
        sandbox.defer(() => proxy.close());
        const node = await sandbox.start({ store: proxy.url });
        await node.save('object', object('kept'));
        proxy.cut(mode);
        await eventually(async () => expect(ok(await node.get('/ready')).degraded).toBe(true));

        const needingTheLog = await Promise.all([
          node.trySave('object', object('new')),
          node.trySave('object', object('kept')),
          node.trySave('object', object('new'), '?dryRun=true'),
          ...['/meta/object/kept/history', '/log', '/meta/object?at=1', '/meta/object?minSeq=3'].map((route) =>
            node.get(route),
          ),
        ]);
        expect(needingTheLog.map((reply) => `${outcome(reply)} ${reply.headers.get('retry-after')}`)).toEqual(
          Array(7).fill('503 SERVICE_UNAVAILABLE 1'),
        );
        expect(await node.names('object')).toEqual(['kept']);

        proxy.cut('open');
        await eventually(async () => expect(ok(await node.get('/ready')).degraded).toBe(false));
        expect((await node.save('object', object('new'))).seq).toBe(3);
        expect(node.output).not.toContain('pg-marker');
      },
    );

    it('moves a log here from SQLite and back, with every hash unchanged', async () => {
      const env = { METALEDGER_SEALING_KEY: 'a shared key' };
      const source = await sandbox.start({ env });
      ok(await source.post('/datasources', datasource('crm', { secret: 'marker' })));
      ok(
        await source.post('/apply', {
          objects: Array.from({ length: 600 }, (_, n) => object(`o${n}`, { description: 'x'.repeat(3000) })),
        }),
      );
      const auditor = await source.withRoles('audit-bot', ['auditor']);
      await auditor.trySave('object', object('refused'));

      const [there, back] = ['there', 'back'].map((name) => join(sandbox.folder(), name));
      const store = await create(sandbox);
      for (const args of [
        ['backup', there, '--data', source.data],
        ['restore', there, '--store', store],
        ['backup', back, '--store', store],
        ['verify', '--store', store],
      ]) {
        expect(await sandbox.cli(args)).toMatchObject({ status: 0 });
      }
      const streamsOf = (file) => readFileSync(file, 'utf8').split('{"stream":').slice(1);
      expect(streamsOf(back)).toEqual(streamsOf(there));
      const moved = new Client((await sandbox.start({ store, env })).url, auditor.token);
      // The boot may add a commit, since the default datasource moves with the log.
      const { seq, hash } = await source.head();
      expect(ok(await moved.get(`/log?after=${seq - 1}`)).commits[0].hash).toBe(hash);
      expect(ok(await moved.get('/log/refusals')).refusals).toHaveLength(1);
    });
  });
}

it('reports a write that may have landed as unknown, and serves it once the store answers', async () => {
  const standIn = await startStandIn(sandbox);
  const node = await sandbox.start({ store: standIn.url });
  standIn.appendFaults = Array(1000).fill('lose-reply');
  expect(outcome(await node.trySave('object', object('maybe')))).toBe('503 OUTCOME_UNKNOWN');
  standIn.appendFaults = [];
  expect(ok(await node.get('/meta/object/maybe/history')).events).toHaveLength(1);
});

describeIf(STORES[1].available)('a log restored under a running node', () => {
  it.each(['shorter', 'rewritten'])('is noticed when it is %s, and never appended to', async (how) => {
    const store = await STORES[1].create(sandbox);
    const node = await sandbox.start({ store });
    await node.save('object', object('lost'));
    node.child.kill('SIGSTOP');
    await query(store, 'delete from metaledger.records where seq = 2');
    if (how === 'rewritten') await (await sandbox.start({ store })).save('object', object('other'));
    const before = await query(store, 'select hash from metaledger.records order by seq');
    node.child.kill('SIGCONT');

    expect(outcome(await node.trySave('object', object('more')))).toBe('503 SERVICE_UNAVAILABLE');
    expect((await node.get('/ready')).status).toBe(503);
    expect(await query(store, 'select hash from metaledger.records order by seq')).toEqual(before);
  });
});

it('refuses a damaged backup before it writes anything, and will not boot half a restore', async () => {
  const source = await sandbox.start();
  await source.save('object', object('invoice', { label: 'genuine' }));
  const file = join(sandbox.folder(), 'backup');
  await sandbox.cli(['backup', file, '--data', source.data]);
  const whole = readFileSync(file, 'utf8');
  const standIn = await startStandIn(sandbox);
  for (const [text, reason] of [
    [whole.replace('genuine', 'forged'), /seq 2/],
    [whole.slice(0, whole.lastIndexOf('{')), /cut short/],
    ['hello\n', /not a Metaledger backup/],
  ] as const) {
    writeFileSync(file, text);
    expect(await sandbox.cli(['restore', file, '--store', standIn.url])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(reason),
    });
    expect(standIn.streams.size).toBe(0);
  }

  writeFileSync(file, whole);
  standIn.appendFaults = [undefined, undefined, 'stall'];
  const restoring = sandbox.spawnCli(['restore', file, '--store', standIn.url]);
  await eventually(() => expect(standIn.seen.appends).toHaveLength(3));
  restoring.child.kill('SIGKILL');
  await expect(sandbox.start({ store: standIn.url })).rejects.toThrow(/restore into this store has not finished/);
});
