import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashOf } from '@metaledger/event-log';
import { object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { watch } from '../support/feed';
import { useNodes } from '../support/in-process';
import { eventually } from '../support/server';

const sandbox = useNodes();

/** Written from docs/log-format.md alone. It returns the first bad seq, or the head. */
function independentVerifier(text) {
  const digest = (bytes) => `sha256:${createHash('sha256').update(bytes).digest('hex')}`;
  let head = { seq: 0, hash: `sha256:${'0'.repeat(64)}` };
  for (const line of text.split('\n').filter(Boolean)) {
    const [headerBytes, ...bodies] = line.split('\t').filter((_, at) => at % 2 === 1);
    const header = JSON.parse(headerBytes);
    const named = header.events.filter((event) => 'hash' in event).map((event) => event.hash);
    const sound =
      header.seq === head.seq + 1 &&
      header.prevHash === head.hash &&
      JSON.parse(line).hash === digest(headerBytes) &&
      String(named) === String(bodies.map(digest));
    if (!sound) return { bad: head.seq + 1 };
    head = { seq: header.seq, hash: digest(headerBytes) };
  }
  return head;
}

it('names the first bad seq of a tampered export, as does a verifier that shares no code with ours', async () => {
  const api = await sandbox.start({ definitions: { pages: [page('coded')] } });
  for (const label of ['alpha', 'bravo\t\n😀', 'charlie'])
    await api.save('page', page('home', { label }), '?message=by%20hand');
  ok(await api.delete('/meta/page/home'));
  const [{ text }, head] = [await api.get('/log/export'), await api.head()];
  const lines = text.trimEnd().split('\n');
  const file = join(sandbox.folder(), 'log.ndjson');
  const verify = async (content) => {
    writeFileSync(file, content);
    return JSON.parse(
      (await sandbox.cli(['verify', '--file', file, '--json', '--head', `${head.seq}:${head.hash}`])).stdout,
    );
  };

  expect(independentVerifier(text)).toEqual(head);
  expect(await verify(Buffer.from(`\ufeff${text}`, 'utf16le'))).toMatchObject({ ok: true, head });
  expect(await verify(`\ufeff${text.replaceAll('\n', '\r\n')}`)).toMatchObject({ ok: true, head });
  for (const [tampered, bad] of [
    [text.replace('bravo', 'forged'), 3],
    [lines.with(4, lines[4].replace('"admin"', '"other"')).join('\n'), 5],
    [lines.toSpliced(1, 1).join('\n'), 2],
    [lines.with(2, lines[3]).with(3, lines[2]).join('\n'), 3],
  ] as const) {
    expect([independentVerifier(tampered), await verify(tampered)]).toMatchObject([{ bad }, { ok: false, seq: bad }]);
  }

  const original = lines[4].split('\t')[1];
  const forged = original.replace('"admin"', '"other"');
  const rewritten = lines.with(4, lines[4].replace(original, forged).replace(head.hash, hashOf(forged)));
  expect(await verify(rewritten.join('\n'))).toMatchObject({ ok: false, seq: 5 });
  expect(await verify(lines.slice(0, 3).join('\n'))).toMatchObject({ ok: false, seq: 4 });
  expect(await verify(text.replace(/\]\}\n$/, '],"bodies":[{}]}\n'))).toMatchObject({ ok: false, seq: 5 });
  expect(await verify('{"some":"other file"}')).toMatchObject({
    seq: 1,
    message: expect.stringContaining('not a Metaledger log'),
  });

  writeFileSync(file, text);
  for (const source of [
    ['--file', file],
    ['--data', api.data],
  ]) {
    expect(JSON.parse((await sandbox.cli(['replay', ...source, '--at', '3'])).stdout)).toEqual(
      ok(await api.get('/export?include=code&at=3')),
    );
  }
  expect(await sandbox.cli(['replay', '--file', file, '--at', '9'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('past the head'),
  });
});

it('filters and pages the log, and refuses a moment that is not one', async () => {
  const api = await sandbox.start();
  const bot = await api.withRoles('release-bot', ['publisher']);
  await api.install('app');
  await api.save('page', page('one'), '?package=app');
  await bot.save('page', page('two'));
  ok(await bot.post('/apply', { objects: [object('one')], pages: [page('three')] }));
  const seqs = async (query) => ok(await api.get(`/log?${query}`)).commits.map(({ seq }) => seq);
  const expected = {
    'type=pages': [3, 4, 5],
    'type=page&name=one': [3],
    'name=one': [3, 5],
    'actor=release-bot&type=object': [5],
    'package=app': [2, 3],
    'order=desc&before=5&limit=2': [4, 3],
    'after=4': [5],
    'until=2001-01-01': [],
  };
  for (const [query, found] of Object.entries(expected)) expect([query, await seqs(query)]).toEqual([query, found]);

  expect(ok(await api.post('/log/5/revert')).reverted.map(({ action }) => action)).toEqual(['removed', 'removed']);
  expect(ok(await api.get('/log/diff?from=4&to=6')).changes).toEqual([]);
  for (const at of ['99', 'yesterday', '2026-02-30T00:00:00Z', '2026-03-03T12:00:00', '-1'])
    expect(outcome(await api.get(`/meta/page?at=${at}`))).toBe('400 INVALID_REQUEST');
  expect(await api.names('datasource', '?at=2001-01-01')).toEqual([]);
});

it('lists refusals with no body, shows them in the audit, and counts a flood', async () => {
  const api = await sandbox.start();
  const reader = await api.withRoles('reader-bot', ['reader']);
  await api.save('page', page('home'));
  await api.trySave('page', page('home', { object: 'nothing', label: 'marker' }));
  await api.trySave('page', page('home', { object: 'nothing' }), '?dryRun=true');
  await reader.delete('/meta/page/home');
  expect(
    ok(await api.get('/meta/page/home/audit')).events.map(({ actor, outcome, code }) => [actor, outcome, code]),
  ).toEqual([
    ['reader-bot', 'denied', 'FORBIDDEN'],
    ['admin', 'denied', 'INVALID_METADATA'],
    ['admin', 'allowed', null],
  ]);
  expect((await api.get('/log/refusals')).text).not.toContain('marker');

  for (let round = 0; round < 10; round++)
    await Promise.all(Array.from({ length: 40 }, () => reader.delete('/meta/page/home')));
  await api.restart();
  const { refusals } = ok(await api.get('/log/refusals?actor=reader-bot&limit=1000'));
  expect(refusals.length).toBeLessThan(200);
  expect(refusals.reduce((sum, { count = 1 }) => sum + count, 0)).toBe(401);
});

describe('the feed', () => {
  it('goes from the past into the present in order, and ends when its token is revoked', async () => {
    const api = await sandbox.start();
    const { id, token } = ok(await api.post('/tokens', { name: 'audit-bot', roles: ['auditor'] }));
    const write = (prefix) =>
      Promise.all(Array.from({ length: 150 }, (_, n) => api.save('hook', { name: `${prefix}_${n}` })));
    await write('early');
    const [feed] = await Promise.all([watch(sandbox, new Client(api.url, token), '?after=1'), write('late')]);
    await eventually(() => expect(feed.ids()).toEqual(Array.from({ length: 300 }, (_, n) => n + 2)));
    ok(await api.delete(`/tokens/${id}`));
    await api.save('hook', { name: 'unseen' });
    await eventually(() => expect(feed.ended).toBe(true));
    expect(feed.text).not.toContain('unseen');
  });

  it('cuts off a consumer that takes nothing, beats for one that waits, and lets the server stop', async () => {
    jest.useFakeTimers({
      advanceTimers: true,
      doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask', 'Date', 'performance'],
    });
    sandbox.defer(() => jest.useRealTimers());
    const api = await sandbox.start();
    const [stalled, waiting] = [await watch(sandbox, api), await watch(sandbox, api, '?type=page')];
    stalled.response.pause();
    const hooks = (round) => Array.from({ length: 5000 }, (_, n) => ({ name: `${'h'.repeat(100)}_${n}`, round }));
    for (let round = 0; round < 10; round++) ok(await api.post('/apply', { hooks: hooks(round) }));
    const beats = () => waiting.text.split(': heartbeat').length - 1;
    const before = beats();
    await jest.advanceTimersByTimeAsync(20_000);
    await eventually(() => expect(beats()).toBeGreaterThanOrEqual(before + 2));
    stalled.response.resume();
    await eventually(() => expect(stalled.ended).toBe(true));
    expect(stalled.ids().length).toBeLessThan(10);
    await api.stop();
    await eventually(() => expect([waiting.ended, waiting.ids()]).toEqual([true, [1]]));
  });
});
