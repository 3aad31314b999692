import { object, page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { eventually, useSandbox } from '../support/server';
import { slowRequest } from '../support/slow-request';

const sandbox = useSandbox();

describe('the limits, under a heap of 512 MiB', () => {
  const MIB = 1024 * 1024;
  const start = () => sandbox.start({ env: { NODE_OPTIONS: '--max-old-space-size=512' } });
  const hooks = (count, bytes = 0) => ({
    hooks: Array.from({ length: count }, (_, n) => ({ name: `h${n}`, text: 'x'.repeat(bytes) })),
  });

  it('let through what is just below them, and name themselves above', async () => {
    const api = await start();
    const nested = (levels) => `${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`;
    const attempts = [
      [() => api.put('/meta/hook/deep', nested(64)), () => api.put('/meta/hook/deep', nested(65)), /64 levels/],
      [
        () => api.trySave('hook', hooks(1, 512 * 1024 - 30).hooks[0]),
        () => api.trySave('hook', hooks(1, 512 * 1024).hooks[0]),
        /512 KiB/,
      ],
      [() => api.post('/apply', hooks(50_000, 1300)), () => api.post('/apply', hooks(50_001)), /50,000/],
      [
        () => api.post('/apply', JSON.stringify(hooks(128, 524_000)).padEnd(64 * MIB)),
        () => api.post('/apply', ' '.repeat(64 * MIB + 1)),
        /64 MiB/,
      ],
    ] as const;
    for (const [below, above, limit] of attempts) {
      expect(outcome(await below())).toBe('200');
      expect((await above()).body.message).toMatch(limit);
    }
    expect(ok(await (await api.restart()).get('/meta/hook?limit=1')).total).toBe(50_001);
  });

  it('refuse before a body is read, and cut one of no declared length', async () => {
    const api = await start();
    expect(await slowRequest(sandbox, new Client(api.url), 'POST', '/apply', 60 * MIB).status).toBe(401);
    expect(await slowRequest(sandbox, api, 'POST', '/apply', 65 * MIB).status).toBe(413);
    const { sending, status } = slowRequest(sandbox, api, 'PUT', '/meta/hook/endless', undefined);
    sending.write(' '.repeat(5 * MIB));
    expect(await status).toBe(413);
    for (const entry of ['{}', '0', '[[]]']) {
      expect(outcome(await api.post('/apply', `{"pages":[${`${entry},`.repeat(10_000_000)}{}]}`))).toBe(
        '413 PAYLOAD_TOO_LARGE',
      );
    }
  });

  it('refuse what is within them but would not fit in the heap, and go on serving', async () => {
    const api = await start();
    const bundle = (type, count, keys) =>
      `{"${type}":[${Array.from({ length: count }, (_, n) => `{"name":"n${n}",${keys}}`)}]}`;
    const emptyObjects = (count) => `[${'{},'.repeat(count)}{}]`;
    const dense = await api.post('/apply', bundle('hooks', 130, `"list":${emptyObjects(160_000)}`));
    expect([outcome(dense), dense.body.message]).toEqual(['503 SERVICE_UNAVAILABLE', expect.stringMatching(/heap/)]);

    const absent = JSON.stringify(Array.from({ length: 50_000 }, (_, n) => `a${n}`));
    const broken = await api.post('/apply', bundle('objects', 12, `"fields":{},"highlightFields":${absent}`));
    expect(broken.body.message).toContain('at least 100000 findings');

    await api.save('object', object('note', { fields: { content: { type: 'json' } } }));
    expect(outcome(await api.post('/data/note', `{"content":${emptyObjects(5_000_000)}}`))).toBe(
      '413 PAYLOAD_TOO_LARGE',
    );
    const wide = (value) => bundle('hooks', 20, `"list":[${Array(50_000).fill(value)}]`);
    ok(await api.post('/apply', wide(0)));
    expect(outcome(await api.post('/plan', wide(1)))).toBe('413 PAYLOAD_TOO_LARGE');
    ok(await api.post('/apply', wide(1)));
    expect(outcome(await api.get('/log/diff'))).toBe('413 PAYLOAD_TOO_LARGE');
    const { changes, total } = ok(await api.get('/log/diff?offset=1&limit=2'));
    expect([changes.map(({ name }) => name), total]).toEqual([['n1', 'n10'], 20]);
    expect(ok(await api.get('/meta/hook/n0/diff')).changed).toHaveLength(50_000);
    for (const value of [0, 1])
      await api.save('hook', { name: 'long', ['k'.repeat(200_000)]: Array(100_000).fill(value) });
    expect(outcome(await api.get('/meta/hook/long/diff'))).toBe('413 PAYLOAD_TOO_LARGE');
    expect(outcome(await api.post('/apply', hooks(1000, 1300)))).toBe('200');
  });

  it('shed load with 503 while large bodies are under way, and recover', async () => {
    const api = await start();
    const hog = slowRequest(sandbox, api, 'POST', '/apply', 64 * MIB);
    const large = () => api.post('/apply', '{}'.padEnd(40 * MIB));
    // A length that is only declared takes no room.
    expect(outcome(await large())).toBe('200');
    await new Promise((sent) => hog.sending.write(' '.repeat(63 * MIB), sent));
    await eventually(async () => expect((await large()).headers.get('retry-after')).toBe('1'));
    await api.save('page', page('small'));
    hog.sending.destroy();
    await eventually(async () => expect(outcome(await large())).toBe('200'));
  });
});
