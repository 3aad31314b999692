import { AppendConflict, EMPTY, LogUnavailable, openLog, OutcomeUnknown, pagesOf } from '@metaledger/event-log';
import { settledAppend } from '../../libs/event-log/src/settled-append';
import { WriteHealth } from '../../libs/event-log/src/write-health';
import { makeCertificates } from '../support/certificates';
import { eventually, useSandbox } from '../support/server';
import { startStandIn } from '../support/stores';
import { chainOf } from './records';

const sandbox = useSandbox();
const WHOLE = { payloads: true };
let standIn;
let log;

beforeEach(async () => {
  standIn = await startStandIn(sandbox);
  log = await openLog(standIn.url);
  sandbox.defer(() => log.close());
});

it('uses plain appends under 1 MiB, and asks the leader every time', async () => {
  const records = chainOf(EMPTY, Array(8).fill([JSON.stringify({ text: 'x'.repeat(400_000) })]));
  await log.append('catalog', EMPTY, records);
  expect(await log.read('catalog', 1, 8, WHOLE)).toEqual(records);
  expect(Math.max(...standIn.seen.appends.map(({ bytes }) => bytes))).toBeLessThan(1024 * 1024);
  expect(standIn.seen).toMatchObject({ batchAppends: 0, followerCalls: 0 });
});

it.each(['lose-reply', 'land-late', 'stall'])(
  'settles an append that meets "%s" by repeating the same ids',
  async (fault) => {
    const records = chainOf(EMPTY, [['{}'], ['{}']]);
    standIn.appendFaults = [fault];
    await settledAppend(log, 'catalog', EMPTY, records);
    const [first, second] = standIn.seen.appends;
    expect(second.ids).toEqual(first.ids);
    expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
  },
);

it('calls a lost append a conflict only when another writer has its place', async () => {
  const rival = await openLog(standIn.url);
  sandbox.defer(() => rival.close());
  standIn.appendFaults = ['stall'];
  const ours = settledAppend(log, 'catalog', EMPTY, chainOf(EMPTY, [['{}']])).catch((error) => error);
  await eventually(() => expect(standIn.seen.appends).toHaveLength(1));
  await rival.append('catalog', EMPTY, chainOf(EMPTY, [[]]));
  expect(await ours).toBeInstanceOf(AppendConflict);
});

it('says that the outcome is unknown when no reply ever comes', async () => {
  standIn.appendFaults = Array(100).fill('lose-reply');
  await expect(settledAppend(log, 'catalog', EMPTY, chainOf(EMPTY, [[]]))).rejects.toThrow(OutcomeUnknown);
});

it('leaves the parts of a large commit inert when its record never lands', async () => {
  standIn.appendFaults = [undefined, 'lose-reply'];
  await expect(log.append('catalog', EMPTY, chainOf(EMPTY, [[JSON.stringify('x'.repeat(2_000_000))]]))).rejects.toThrow(
    LogUnavailable,
  );
  expect(await log.head('catalog')).toEqual(EMPTY);
});

it('follows a change of leader', async () => {
  standIn.readFaults = ['not-leader'];
  standIn.appendFaults = ['not-leader'];
  await settledAppend(log, 'catalog', EMPTY, chainOf(EMPTY, [[]]));
  expect((await log.head('catalog')).seq).toBe(1);
});

it.each(['stall', 'end-early'])(
  'fails a read that meets "%s" rather than return half of it, and ends the call',
  async (fault) => {
    await log.append('catalog', EMPTY, chainOf(EMPTY, [[], [], []]));
    standIn.readFaults = [fault];
    await expect(log.read('catalog', 1, 10, WHOLE)).rejects.toThrow(LogUnavailable);
    await eventually(() => expect(standIn.openReads.size).toBe(0));
  },
);

it('subscribes again after the server ends a subscription, and after it restarts', async () => {
  sandbox.defer(log.watch('catalog', () => undefined));
  await eventually(() => expect(standIn.subscriptions.size).toBe(1));
  standIn.dropSubscriptions();
  await eventually(() => expect(standIn.subscriptions.size).toBe(1));
  standIn.stop();
  await standIn.start();
  await eventually(() => expect(standIn.subscriptions.size).toBe(1));
});

it('refuses a URL with TLS and no credentials, and never repeats a password', async () => {
  await expect(openLog(`esdb://127.0.0.1:${standIn.port}`)).rejects.toThrow(/needs a user and a password/);
  standIn.stop();
  const failure = await openLog(`esdb://admin:marker-31@127.0.0.1:${standIn.port}?tls=false`).catch((error) => error);
  expect(failure).toBeInstanceOf(LogUnavailable);
  expect(failure.message).not.toContain('marker-31');
});

it('waits for as long as the URL says', async () => {
  standIn.delayMs = () => 2300;
  const patient = openLog(`${standIn.url}&defaultDeadline=20000`);
  await expect(openLog(standIn.url)).rejects.toThrow(/no answer within 2000 ms/);
  await (await patient).close();
});

it('makes one call for an append while contact lasts, and looks for a restored log after it was lost', async () => {
  let hints = 0;
  sandbox.defer(log.watch('catalog', () => hints++));
  await eventually(() => expect(hints).toBe(1));
  const records = chainOf(EMPTY, Array(12).fill(['{}']));
  await log.append('catalog', EMPTY, records.slice(0, 1));
  standIn.seen.reads = [];
  for (let at = 1; at <= 10; at++) await log.append('catalog', records[at - 1], [records[at]]);
  expect([standIn.seen.reads, hints]).toEqual([[], 1]);

  standIn.stop();
  standIn.streams.clear();
  const restorer = await openLog((await standIn.start()).url);
  await restorer.append('catalog', EMPTY, chainOf(EMPTY, Array(11).fill([])));
  await restorer.close();
  await eventually(() => expect(hints).toBeGreaterThan(1));
  await expect(log.append('catalog', records[10], [records[11]])).rejects.toThrow(AppendConflict);
});

it('notices from its numbering that a stream was deleted a moment before an append', async () => {
  await log.append('catalog', EMPTY, chainOf(EMPTY, [[]]));
  standIn.streams.softDelete('metaledger-catalog');
  await expect(log.append('catalog', EMPTY, chainOf(EMPTY, [[]]))).rejects.toThrow(
    /was deleted, and this node has.*--salvage/,
  );
});

it('gives the remedy for a lost connection before the words of the client', async () => {
  const secure = await startStandIn(sandbox, { tls: makeCertificates(sandbox.folder()) });
  const { message } = await openLog(secure.url).catch((error) => error);
  expect(message).toMatch(
    /^The EventStoreDB log is unavailable\. If the server uses TLS, take tls=false out of the URL\. The client reported: 14 UNAVAILABLE.*[^:.]\.$/,
  );
  expect(message).not.toContain('Resolution note');
});

describe.each([
  ['an address', 'kurrentdb://app:secret@127.0.0.1', []],
  ['a name whose gossip gives addresses', 'kurrentdb+discover://app:secret@localhost', ['localhost']],
])('with TLS and %s', (_, start, names) => {
  const serve = async (certified) => {
    const tls = makeCertificates(sandbox.folder(), certified);
    const { port, seen } = await startStandIn(sandbox, { tls });
    return { seen, url: `${start}:${port}?tlsCAFile=${tls.caFile}` };
  };

  it('sends no address as the name of the server', async () => {
    const { url, seen } = await serve('DNS:localhost,IP:127.0.0.1');
    await (await openLog(url)).close();
    expect([...new Set(seen.serverNames)]).toEqual(names);
  });

  it('refuses a certificate that lacks the address', async () => {
    const { url, seen } = await serve('DNS:localhost');
    await expect(openLog(url)).rejects.toThrow(/certificate does not name the host or the address/);
    expect(seen.reads).toEqual([]);
  });
});

describe('a stream that loses events', () => {
  const CATALOG = 'metaledger-catalog';
  const LOST =
    /^The EventStoreDB stream metaledger-catalog has lost events\. Remove \$maxCount, \$maxAge and \$tb from/;
  const records = chainOf(EMPTY, [[], [], [], []]);
  const check = () => log.assertWritable('catalog', 0);
  const appendLast = () => log.append('catalog', records[2], [records[3]]);

  beforeEach(() => log.append('catalog', EMPTY, records.slice(0, 3)));

  it('is found by the check of a user who may not read metadata', async () => {
    standIn.denies.add('metadata');
    standIn.streams.setMetadata(CATALOG, { $maxCount: 2 });
    await expect(check()).rejects.toThrow(LOST);
    await expect(appendLast()).rejects.toThrow(LOST);
    standIn.streams.setMetadata(CATALOG, {});
    await appendLast();
    expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
  });

  it('is found after a scavenge, when the metadata shows nothing any more', async () => {
    standIn.streams.setMetadata(CATALOG, { $maxCount: 2 });
    standIn.streams.scavenge(CATALOG);
    standIn.streams.setMetadata(CATALOG, {});
    await expect(check()).rejects.toThrow(/has lost events.*After a scavenge, restore a backup/);
  });

  it('counts as unwritable from the first read that misses an event', async () => {
    const health = new WriteHealth(log, 'catalog');
    await health.checkIfDue();
    standIn.denies.add('metadata');
    standIn.streams.setMetadata(CATALOG, { $maxCount: 2 });
    await expect(log.read('catalog', 1, 1, WHOLE)).rejects.toThrow(LOST);
    expect(health.failure?.message).toMatch(LOST);
    await expect(appendLast()).rejects.toThrow(LOST);
    standIn.streams.setMetadata(CATALOG, {});
    await health.checkIfDue();
    expect(health.failure).toBeUndefined();
  });

  it.each([[[]], [['metadata']]])('comes back from a soft delete as its message says, denied %j', async (denied) => {
    standIn.denies = new Set(denied);
    standIn.streams.softDelete(CATALOG);
    await expect(check()).rejects.toThrow(/was deleted\. .*write empty metadata to it twice.*restore a backup/);
    standIn.streams.setMetadata(CATALOG, {});
    await expect(check()).rejects.toThrow(LogUnavailable);
    standIn.streams.setMetadata(CATALOG, {});
    await appendLast();
    expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
  });

  it('is offered no way back from a tombstone', async () => {
    standIn.streams.tombstones.add(CATALOG);
    await expect(check()).rejects.toThrow(/was deleted, and cannot start again\. Restore a backup/);
  });

  it('takes appends after a soft delete until the next check, which names $tb, and keeps them', async () => {
    // While its subscription lasts, a node appends without a read.
    await new Promise((confirmed) => sandbox.defer(log.watch('catalog', confirmed)));
    await log.read('catalog', 3, 1, WHOLE);
    standIn.streams.softDelete(CATALOG);
    await appendLast();
    await expect(check()).rejects.toThrow(/has \$tb in its metadata.*A soft delete/);
    standIn.streams.setMetadata(CATALOG, {});
    expect(await log.read('catalog', 1, 10, WHOLE)).toEqual(records);
  });
});

it('asks for the next page while the caller works on one', async () => {
  await log.append('catalog', EMPTY, chainOf(EMPTY, Array(1001).fill([])));
  standIn.seen.reads = [];
  await pagesOf(log, 'catalog', 1, 1001, WHOLE).next();
  await eventually(() => expect(standIn.seen.reads).toHaveLength(2));
});
