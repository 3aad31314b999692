import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { exportJWK, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose';
import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { eventually, useSandbox } from '../support/server';

const sandbox = useSandbox();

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

it("takes an OIDC issuer's tokens, and no others", async () => {
  const [keys, strangers] = [await generateKeyPair('ES256'), await generateKeyPair('ES256')];
  const jwks = { keys: [{ ...(await exportJWK(keys.publicKey)), kid: 'one' }] };
  let isUp = false;
  const server = createServer(({ url }, response) =>
    response
      .writeHead(isUp ? 200 : 500)
      .end(isUp ? JSON.stringify(url === '/keys' ? jwks : { jwks_uri: `${issuer}/keys` }) : ''),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  sandbox.defer(() => server.close().closeAllConnections());
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const api = await sandbox.start({
    env: {
      METALEDGER_OIDC_ISSUER: issuer,
      METALEDGER_OIDC_AUDIENCE: 'metaledger',
      METALEDGER_OIDC_ROLES_CLAIM: 'realm.roles',
    },
  });

  const claims = {
    iss: issuer,
    aud: 'metaledger',
    sub: 'subject-7',
    exp: Math.floor(Date.now() / 1000) + 600,
    realm: { roles: ['publisher', 'unrelated'] },
    organization_id: 'north',
  };
  const signed = async (changes = {}, key: CryptoKey | Uint8Array = keys.privateKey, alg = 'ES256') =>
    new Client(api.url, await new SignJWT({ ...claims, ...changes }).setProtectedHeader({ alg, kid: 'one' }).sign(key));
  const user = await signed();
  expect(outcome(await user.get('/me'))).toBe('503 SERVICE_UNAVAILABLE');
  isUp = true;
  expect(ok(await user.get('/me'))).toMatchObject({
    name: 'oidc:subject-7',
    roles: ['publisher'],
    organizationId: 'north',
  });
  await user.save('page', page('home'));
  expect(ok(await api.get('/log?after=1')).commits[0]).toMatchObject({
    credential: { issuer, subject: 'subject-7' },
    events: [{ organizationId: 'north' }],
  });

  for (const [client, cause] of [
    [await signed({ exp: 1000 }), /expired/],
    [await signed({ aud: 'other' }), /aud/],
    [await signed({ iss: 'other' }), /iss/],
    [await signed({ organization_id: ['north'] }), /organization_id/],
    [await signed({}, strangers.privateKey), /signature/],
    [await signed({}, new Uint8Array(32), 'HS256'), /alg/],
    [new Client(api.url, new UnsecuredJWT(claims).encode()), /alg/],
    [new Client(api.url, 'a.b.c'), /not valid/],
  ] as const) {
    expect((await client.get('/me')).body).toMatchObject({
      code: 'UNAUTHENTICATED',
      message: expect.stringMatching(cause),
    });
  }
});
