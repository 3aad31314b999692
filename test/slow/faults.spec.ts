import { execFileSync } from 'node:child_process';
import { object } from '../../libs/catalog/src/testing/bodies';
import { runFaults } from '../faults/run';
import { ok, outcome } from '../support/client';
import { describeIf, initdb, prlimit } from '../support/programs';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();
jest.setTimeout(180_000);

for (const [store, available] of [
  ['sqlite', true],
  ['postgres', initdb],
  ['eventstore', true],
] as const) {
  describeIf(available)(`three nodes on ${store}, under faults`, () => {
    it('Acknowledged means durable: nothing is lost, doubled or let past the gate, and the nodes agree', async () => {
      const result = await runFaults(sandbox, { store, seed: 1, faults: 6, commands: 600, limitMs: 120_000 });
      expect(result.violations).toEqual([]);
      expect(result.faults).toBeGreaterThanOrEqual(6);
      expect(result.merges.all).toBeGreaterThan(0);
      expect(result.committed).toBeGreaterThan(100);
    });
  });
}

it('notices a store that does not check the expected revision', async () => {
  const { violations } = await runFaults(sandbox, {
    store: 'eventstore',
    seed: 1,
    faults: 0,
    commands: 300,
    limitMs: 5000,
    broken: true,
  });
  expect(violations.join('\n')).toMatch(/does not continue the chain/);
});

describeIf(prlimit)('a full disk under SQLite', () => {
  it('refuses writes whole, serves reads, and goes on once there is room', async () => {
    // A limit on the size of files fails a write as a full disk does, and needs no mount.
    const node = await sandbox.start({ under: [prlimit!, '--fsize=1000000:unlimited'] });
    const large = (n) => object(`o${n}`, { description: 'x'.repeat(100_000) });
    const outcomes = [];
    for (let n = 0; n < 15; n++) outcomes.push(outcome(await node.trySave('object', large(n))));
    const accepted = outcomes.filter((result) => result === '200').length;
    expect(new Set(outcomes)).toEqual(new Set(['200', '503 SERVICE_UNAVAILABLE']));
    expect(await node.names('object')).toHaveLength(accepted);
    await eventually(() => expect(node.output).toContain('cannot use the log'));
    await node.head();
    expect(ok(await node.get('/ready')).status).toBe('degraded');

    execFileSync(prlimit!, ['--pid', String(node.child.pid), '--fsize=unlimited']);
    await eventually(async () => expect(ok(await node.get('/ready')).status).toBe('ready'));
    await node.save('object', large(99));
    const before = ok(await node.get('/export'));
    await node.restart({ under: [] }, 'SIGKILL');
    expect(ok(await node.get('/export'))).toEqual(before);
    expect(before.objects).toHaveLength(accepted + 1);
    expect((await sandbox.cli(['verify', '--data', node.data])).status).toBe(0);
  });
});
