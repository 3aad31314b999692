import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { eventually } from '../support/server';

const sandbox = useNodes();

it('issues a token once, keeps only its hash, and ends it on revocation or expiry', async () => {
  const api = await sandbox.start();
  const { id, token } = ok(await api.post('/tokens', { name: 'release-bot', roles: ['publisher'] }));
  const brief = await api.withRoles('brief', ['reader'], { expiresAt: new Date(Date.now() + 1500).toISOString() });
  await eventually(async () => expect((await brief.get('/me')).body.message).toMatch(/expired/));

  await api.restart();
  const bot = new Client(api.url, token);
  await bot.save('page', page('home'), '?force=true');
  expect(ok(await api.get('/log?actor=release-bot')).commits).toMatchObject([
    { credential: { tokenId: id }, force: true, requestId: expect.any(String) },
  ]);
  expect(
    outcome(await new Client(api.url, `${token.slice(0, -2)}${token.endsWith('AA') ? 'BB' : 'AA'}`).get('/me')),
  ).toBe('401 UNAUTHENTICATED');
  ok(await api.delete(`/tokens/${id}`));
  expect((await bot.get('/me')).body.message).toMatch(/revoked/);
  expect(ok(await api.get('/tokens')).tokens[0]).toMatchObject({
    name: 'release-bot',
    issuedBy: 'admin',
    revokedBy: 'admin',
  });
  for (const name of ['release-bot', 'admin'])
    expect(outcome(await api.post('/tokens', { name, roles: ['reader'] }))).toBe('409 RESOURCE_CONFLICT');
  for (const grant of [{ roles: ['root'] }, { roles: [] }, { name: 'oidc:x' }, { expiresAt: '2001-01-01T00:00:00Z' }]) {
    expect(outcome(await api.post('/tokens', { name: 'x', roles: ['reader'], ...grant }))).toBe('400 INVALID_REQUEST');
  }
  const backup = `${sandbox.folder()}/backup`;
  await sandbox.cli(['backup', backup, '--data', api.data]);
  expect([readFileSync(backup, 'utf8').includes(id), readFileSync(backup, 'utf8').includes(token.slice(-20))]).toEqual([
    true,
    false,
  ]);
});

it('does not bring back a generated admin token that a given one has replaced', async () => {
  const unset = { env: { METALEDGER_ADMIN_TOKEN: undefined } };
  const api = await sandbox.spawn(unset);
  const generated = () => readFileSync(join(api.data, 'admin-token'), 'utf8').trim();
  const first = generated();
  await api.restart({ env: { METALEDGER_ADMIN_TOKEN: first } });
  await api.restart(unset);
  expect(outcome(await new Client(api.url, first).get('/me'))).toBe('200');

  await api.restart({ env: {} });
  await api.restart(unset);
  expect(outcome(await new Client(api.url, first).get('/me'))).toBe('401 UNAUTHENTICATED');
  expect(outcome(await new Client(api.url, generated()).get('/me'))).toBe('200');
});

describe('a rotation', () => {
  async function withPipeline(more = {}) {
    const api = await sandbox.start();
    const { id, token } = ok(await api.post('/tokens', { name: 'pipeline', roles: ['publisher'], ...more }));
    const rotate = async (body = {}) => ok(await api.post(`/tokens/${id}/rotate`, body)).token;
    const works = (...tokens) =>
      Promise.all(tokens.map(async (one) => (await new Client(api.url, one).get('/me')).status === 200));
    return { api, id, token, rotate, works };
  }

  it('ends the old secret at once or after its overlap, on every node and after a restart', async () => {
    const { api, token, rotate, works } = await withPipeline();
    const other = await sandbox.start({ data: api.data });
    expect(await works(token)).toEqual([true]);
    const second = await rotate({ overlapSeconds: 3600 });
    expect(ok(await new Client(other.url, second).get('/me')).name).toBe('pipeline');
    await api.restart();
    expect(await works(token, second)).toEqual([true, true]);
    const third = await rotate({ overlapSeconds: 1 });
    await eventually(async () => expect(await works(token, second, third)).toEqual([false, false, true]));
    expect(await works(third, await rotate())).toEqual([false, true]);
  });

  it('renews an expired token only for its new secret, and never a revoked one', async () => {
    const { api, id, token, rotate, works } = await withPipeline({
      expiresAt: new Date(Date.now() + 1500).toISOString(),
    });
    await eventually(async () => expect(await works(token)).toEqual([false]));
    expect(outcome(await api.post(`/tokens/${id}/rotate`, {}))).toBe('409 RESOURCE_CONFLICT');
    const renewed = await rotate({ overlapSeconds: 3600, expiresAt: '2999-01-01' });
    expect(await works(token, renewed)).toEqual([false, true]);
    expect(outcome(await new Client(api.url, renewed).post(`/tokens/${id}/rotate`, {}))).toBe('403 FORBIDDEN');
    ok(await api.delete(`/tokens/${id}`));
    expect(outcome(await api.post(`/tokens/${id}/rotate`, {}))).toBe('409 RESOURCE_CONFLICT');
  });

  it('is not in the list of an earlier moment, nor is a revocation', async () => {
    const { api, id } = await withPipeline({ expiresAt: '2998-01-01' });
    const { seq } = await api.save('page', { name: 'home', label: 'Home' });
    const rotated = await sandbox.cli(['token', 'rotate', 'pipeline', '--expires', '2999-01-01'], api);
    expect(rotated.stdout).toMatch(new RegExp(`^ml_${id}_`));
    ok(await api.delete(`/tokens/${id}`));
    const listed = async (query) =>
      ok(await api.get(`/tokens${query}`)).tokens.map(({ expiresAt, revokedBy, rotations }) => [
        expiresAt.slice(0, 4),
        revokedBy,
        rotations?.length,
      ]);
    expect([await listed('?at=1'), await listed(`?at=${seq}`), await listed('')]).toEqual([
      [],
      [['2998', undefined, undefined]],
      [['2999', 'admin', 1]],
    ]);
  });
});
