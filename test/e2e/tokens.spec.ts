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
