import { join } from 'node:path';
import { page } from '../../libs/catalog/src/testing/bodies';
import { makeCertificates } from '../support/certificates';
import { ok, outcome } from '../support/client';
import { ADMIN_TOKEN, eventually, useSandbox } from '../support/server';
import { startStandIn, startStandInCluster } from '../support/stores';

const sandbox = useSandbox();
const CATALOG = 'metaledger-catalog';

const readiness = async (node) => ok(await node.get('/ready')).status;
const savesAgain = (node, name = 'again') => eventually(() => node.save('page', page(name)));
const failedBoot = async (store) => {
  const { status, output } = await sandbox.cli(['serve', '--port', '0', '--store', store], undefined, {
    METALEDGER_ADMIN_TOKEN: ADMIN_TOKEN,
  });
  expect(status).toBe(1);
  return output;
};

describe('on a cluster', () => {
  it.each(['kurrentdb', 'kurrentdb+discover'])(
    'stays up under load while a %s:// URL finds no leader',
    async (scheme) => {
      const cluster = await startStandInCluster(sandbox);
      const node = await sandbox.start({ store: `${scheme}://${cluster.hosts}?tls=false&maxDiscoverAttempts=3` });
      const { leader } = cluster;
      // Calls that fail one after another find a discovery under way.
      let calls = 0;
      leader.delayMs = () => [10, 60, 130, 220][calls++ % 4];
      const load = Array.from({ length: 8 }, async (_, client) => {
        const outcomes = [];
        for (let round = 0; round < 4; round++) {
          const reply = client % 2 ? node.trySave('page', page(`p${client}_${round}`)) : node.get(`/meta/page?at=1`);
          outcomes.push((await reply).status);
          if (client === 1) cluster.leader = undefined;
        }
        return outcomes.at(-1);
      });
      expect(await Promise.all(load)).toContain(503);
      expect(outcome(await node.trySave('page', page('during')))).toBe('503 SERVICE_UNAVAILABLE');
      expect(await readiness(node)).toBe('degraded');

      cluster.leader = cluster.members[1];
      await savesAgain(node);
      await eventually(async () => expect(await readiness(node)).toBe('ready'));
    },
  );

  it('takes every host of a discovery URL as a seed', async () => {
    const cluster = await startStandInCluster(sandbox);
    const node = await sandbox.start({ store: `esdb+discover://${cluster.hosts}?tls=false` });
    cluster.members[0].stop();
    cluster.leader = cluster.members[2];
    await savesAgain(node);
  });

  it('leaves a frozen leader long before keepalive would end the connection', async () => {
    const cluster = await startStandInCluster(sandbox);
    const options = 'tls=false&defaultDeadline=500&keepAliveInterval=600000';
    const node = await sandbox.start({ store: `esdb://${cluster.hosts}?${options}` });
    cluster.leader.isFrozen = true;
    cluster.leader = cluster.members[1];
    await savesAgain(node);
    await eventually(() => expect(cluster.leader.subscriptions.size).toBe(3));
  });
});

it('keeps two catalogs apart by their stream prefixes', async () => {
  const standIn = await startStandIn(sandbox);
  const [one, other] = await Promise.all(
    ['one', 'other'].map((name) => sandbox.start({ store: `${standIn.url}&streamPrefix=${name}` })),
  );
  await one.save('page', page('home'));
  expect(await other.names('page', '?minSeq=1')).toEqual([]);
  expect([standIn.streams.get('one-catalog').length, standIn.streams.get('other-catalog').length]).toEqual([2, 1]);
  expect(one.output).not.toMatch(/Unknown option/);
  expect(await failedBoot(`${standIn.url}&streamPrefix=$all`)).toMatch(/streamPrefix/);
});

describe('a stream that loses its events', () => {
  const backedUp = async (standIn) => {
    const node = await sandbox.start({ store: standIn.url });
    await node.save('page', page('home'));
    const file = join(sandbox.folder(), 'backup');
    await sandbox.cli(['backup', file, '--store', standIn.url]);
    return { node, file };
  };

  it.each([[[]], [['metadata']]])('is refused once it is deleted, also when the user is denied %j', async (denied) => {
    const standIn = await startStandIn(sandbox, { denies: new Set(denied) });
    const { node, file } = await backedUp(standIn);
    standIn.streams.softDelete(CATALOG);
    await eventually(async () => expect(await readiness(node)).toBe('degraded'));
    expect((await node.trySave('page', page('more'))).body.message).toMatch(/was deleted/);
    await node.stop();

    expect(await sandbox.cli(['restore', file, '--store', standIn.url])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/metaledger-catalog was deleted/),
    });
    expect(await failedBoot(standIn.url)).toMatch(/metaledger-catalog was deleted/);
    expect(standIn.streams.get(CATALOG)).toHaveLength(2);

    const store = `${standIn.url}&streamPrefix=second`;
    expect((await sandbox.cli(['restore', file, '--store', store])).status).toBe(0);
    expect(await (await sandbox.start({ store })).names('page')).toEqual(['home']);
  });

  it('takes no saves while its metadata truncates it, and is whole again once that is removed', async () => {
    const standIn = await startStandIn(sandbox);
    const { node } = await backedUp(standIn);
    standIn.streams.setMetadata(CATALOG, { $maxCount: 1 });
    await eventually(async () => expect(await readiness(node)).toBe('degraded'));
    expect((await node.trySave('page', page('more'))).body.message).toMatch(/has \$maxCount in its metadata/);
    for (const [setting, value] of [
      ['$maxCount', 1],
      ['$maxAge', 1],
      ['$tb', 1],
    ] as const) {
      standIn.streams.setMetadata(CATALOG, { [setting]: value });
      expect(await failedBoot(standIn.url)).toContain(`has ${setting} in its metadata`);
    }
    standIn.streams.setMetadata(CATALOG, {});
    await savesAgain(node);
    expect((await sandbox.cli(['verify', '--store', standIn.url])).stdout).toMatch(/Intact: 3 commits/);
  });

  it('takes no saves once its first event is gone, though the user may not read its metadata', async () => {
    const standIn = await startStandIn(sandbox, { denies: new Set(['metadata'] as const) });
    const { node } = await backedUp(standIn);
    standIn.streams.setMetadata(CATALOG, { $maxCount: 1 });
    await eventually(async () => expect(await readiness(node)).toBe('degraded'));
    expect((await node.trySave('page', page('more'))).body.message).toMatch(/has lost events\. Remove \$maxCount/);
    await eventually(() => expect(node.output).toMatch(/has lost events/));
    standIn.streams.setMetadata(CATALOG, {});
    await eventually(async () => expect(await readiness(node)).toBe('ready'));
    await node.save('page', page('more'));
  });

  it('comes back under a running node when empty metadata is written twice after a soft delete', async () => {
    const standIn = await startStandIn(sandbox);
    const { node } = await backedUp(standIn);
    const refusal = async () => (await node.trySave('page', page('more'))).body.message;
    standIn.streams.softDelete(CATALOG);
    await eventually(async () => expect(await readiness(node)).toBe('degraded'));
    expect(await refusal()).toMatch(/write empty metadata to it twice/);
    standIn.streams.setMetadata(CATALOG, {});
    expect(await refusal()).toMatch(/has \$tb in its metadata/);
    standIn.streams.setMetadata(CATALOG, {});
    await savesAgain(node);
    expect((await sandbox.cli(['verify', '--store', standIn.url])).stdout).toMatch(/Intact: 3 commits/);
  });

  it('is salvaged up to an event that another program appended', async () => {
    const standIn = await startStandIn(sandbox);
    const { file } = await backedUp(standIn);
    standIn.streams.appendAsAnotherProgram(CATALOG);
    const backup = (...flags) => sandbox.cli(['backup', file, '--store', standIn.url, ...flags]);
    expect(await backup()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/seq 3.*another program.*--salvage/),
    });
    expect(await backup('--salvage')).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/catalog stream stops after seq 2/),
    });
    const data = join(sandbox.folder(), 'data');
    await sandbox.cli(['restore', file, '--data', data]);
    expect(await (await sandbox.start({ data })).names('page')).toEqual(['home']);
  });
});

describe('with TLS', () => {
  const start = async () => {
    const tls = makeCertificates(sandbox.folder(), 'DNS:localhost,IP:127.0.0.1');
    const standIn = await startStandIn(sandbox, { tls, password: 'p@ss/marker' });
    const urlWith = (query, { user = 'app:p%40ss%2Fmarker', scheme = 'kurrentdb' } = {}) =>
      `${scheme}://${user}@localhost:${standIn.port}?${query}`;
    return { standIn, urlWith, trusting: `tlsCAFile=${tls.caFile}` };
  };

  it.each(['kurrentdb', 'kurrentdb+discover'])('a %s:// URL with an address works, with no warning', async (scheme) => {
    const { urlWith, trusting } = await start();
    const node = await sandbox.start({ store: urlWith(trusting, { scheme }).replace('localhost', '127.0.0.1') });
    await node.save('page', page('home'));
    expect(node.output).not.toMatch(/Warning/);
  });

  it('a boot that fails says what to change', async () => {
    const { urlWith, trusting } = await start();
    const plain = await startStandIn(sandbox);
    for (const [url, remedy] of [
      [urlWith('tls=true'), /not trusted.*tlsCAFile/],
      [urlWith('maxDiscoverAttempts=1', { scheme: 'kurrentdb+discover' }), /not trusted.*tlsCAFile/],
      [urlWith('tlsVerifyCert=false'), /tlsVerifyCert=false has no effect.*tlsCAFile/],
      [urlWith('tlsCAFile=/no/such.crt'), /tlsCAFile.*\/no\/such\.crt, cannot be read/],
      [urlWith('tls=false'), /take tls=false out/],
      [urlWith(trusting, { user: 'app:wrong-marker' }), /user or the password/],
      [`kurrentdb://app:marker@localhost:${plain.port}`, /Add tls=false/],
    ] as const) {
      const output = await failedBoot(url);
      expect(output).toMatch(remedy);
      expect(output).not.toContain('marker');
      expect(output.trimEnd().split('\n')).toHaveLength(1);
    }
  });

  it('a fault that waiting will not mend is told to an admin, and the node is degraded until it is mended', async () => {
    const { standIn, urlWith, trusting } = await start();
    const node = await sandbox.start({ store: urlWith(trusting) });
    const publisher = await node.withRoles('bot', ['publisher']);
    const { password } = standIn;
    const faults = [
      [() => standIn.denies.add('write'), () => standIn.denies.clear(), /right to write the stream/],
      [() => (standIn.password = 'new'), () => (standIn.password = password), /user or the password/],
      [() => standIn.streams.tombstones.add(CATALOG), () => standIn.streams.tombstones.clear(), /was deleted/],
    ] as const;
    for (const [at, [spoil, mend, cause]] of faults.entries()) {
      spoil();
      expect((await node.trySave('page', page('home'))).body).toMatchObject({
        code: 'SERVICE_UNAVAILABLE',
        message: expect.stringMatching(cause),
      });
      expect((await publisher.trySave('page', page('home'))).body.message).toMatch(/^The log needs an operator/);
      // A read that works must not clear it.
      await node.get('/log/head');
      expect(await readiness(node)).toBe('degraded');
      mend();
      await eventually(async () => expect(await readiness(node)).toBe('ready'));
      await node.save('page', page(`after_${at}`));
    }
  });
});

it('acknowledges an apply into a change when the store fails right after its commit', async () => {
  const standIn = await startStandIn(sandbox);
  const node = await sandbox.start({ store: standIn.url });
  ok(await node.post('/apply', { pages: [page('fixed')] }));
  await node.save('page', page('fixed', { icon: 'hot' }));
  ok(await node.post('/changes', { name: 'release' }));
  const append = standIn.streams.append.bind(standIn.streams);
  standIn.streams.append = (...args) => {
    standIn.readFaults = Array(1000).fill('end-early');
    return append(...args);
  };
  const applied = ok(await node.post('/apply?change=release', { pages: [page('fixed', { label: 'next' })] }));
  expect(applied).toMatchObject({ commitId: expect.any(String), advisories: [{ rule: 'overwrites-direct-edit' }] });

  standIn.readFaults = [];
  const { findings } = await eventually(async () => ok(await node.get('/changes/release')));
  expect(findings.map(({ rule }) => rule)).toEqual(['overwrites-direct-edit']);
});
