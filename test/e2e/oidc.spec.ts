import { discoverOAuthProtectedResourceMetadata, extractWWWAuthenticateParams } from '@modelcontextprotocol/client';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { Oidc } from '../../libs/access/src/oidc';
import { page } from '../../libs/catalog/src/testing/bodies';
import { Client, ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { Issuer } from '../support/issuer';

const sandbox = useNodes();
let issuer;

beforeEach(async () => {
  issuer = await Issuer.start(sandbox);
});

const start = (env = {}) =>
  sandbox.start({ env: { METALEDGER_OIDC_ISSUER: issuer.url, METALEDGER_OIDC_AUDIENCE: 'metaledger', ...env } });

const verifier = (options = {}) => new Oidc({ issuer: issuer.url, audience: 'metaledger', ...options });

it("takes an issuer's tokens, and no others", async () => {
  issuer.isUp = false;
  const api = await start({ METALEDGER_OIDC_ROLES_CLAIM: 'realm.roles' });
  const claims = { realm: { roles: ['publisher', 'unrelated'] }, organization_id: 'north' };
  const user = new Client(api.url, await issuer.sign(claims));
  expect(outcome(await user.get('/me'))).toBe('503 SERVICE_UNAVAILABLE');
  issuer.isUp = true;
  expect(ok(await user.get('/me'))).toMatchObject({
    name: 'oidc:subject-7',
    roles: ['publisher'],
    organizationId: 'north',
  });
  await user.save('page', page('home'));
  expect(ok(await api.get('/log?after=1')).commits[0]).toMatchObject({
    credential: { issuer: issuer.url, subject: 'subject-7' },
    events: [{ organizationId: 'north' }],
  });

  for (const [token, cause] of [
    [await issuer.sign({ exp: 1000 }), /expired/],
    [await issuer.sign({ aud: 'other' }), /aud/],
    [await issuer.sign({ iss: 'other' }), /"iss" claim value\.$/],
    [await issuer.sign({ iss: `${issuer.url}/` }), /trailing slash: set METALEDGER_OIDC_ISSUER to "http.*\/"/],
    [await issuer.sign({}, { key: (await generateKeyPair('ES256')).privateKey }), /signature/],
    [await issuer.sign({}, { key: new Uint8Array(32), alg: 'HS256' }), /alg/],
    [await issuer.sign({}, { kid: 'unknown' }), /no applicable key/],
    [new UnsecuredJWT(issuer.claims()).encode(), /alg/],
    ['a.b.c', /not valid/],
  ] as const) {
    expect((await new Client(api.url, token).get('/me')).body).toMatchObject({
      code: 'UNAUTHENTICATED',
      message: expect.stringMatching(cause),
    });
  }
});

it('keeps the good keys through a failed fetch, spares the issuer, and follows a rotation', async () => {
  const now = performance.now.bind(performance);
  let skipped = 0;
  const clock = jest.spyOn(performance, 'now').mockImplementation(() => now() + skipped);
  sandbox.defer(() => clock.mockRestore());
  const oidc = verifier();
  const [good, unknown] = [await issuer.sign(), await issuer.sign({}, { kid: 'two' })];
  await oidc.authenticate(good);

  issuer.isUp = false;
  skipped += 3_600_000;
  const before = issuer.requests;
  for (let round = 0; round < 20; round++) {
    await expect(oidc.authenticate(unknown)).rejects.toThrow(/keys cannot be fetched/);
    await expect(oidc.authenticate(good)).resolves.toMatchObject({ name: 'oidc:subject-7' });
  }
  expect(issuer.requests - before).toBe(1);

  issuer.isUp = true;
  issuer.published = [];
  skipped += 6000;
  await expect(oidc.authenticate(unknown)).rejects.toThrow(/keys cannot be fetched/);
  await oidc.authenticate(good);

  await issuer.rotateTo('two');
  skipped += 6000;
  await oidc.authenticate(await issuer.sign({}, { kid: 'two' }));
  await expect(oidc.authenticate(good)).rejects.toThrow(/no applicable key/);

  issuer.isUp = false;
  skipped += 25 * 3_600_000;
  await expect(oidc.authenticate(await issuer.sign({}, { kid: 'two' }))).rejects.toThrow(/keys cannot be fetched/);
});

it.each([['north'], [['north']], [{ north: {} }], [{ north: { id: '42' } }]])(
  'binds a token to the one organization in %j',
  async (organization_id) => {
    expect((await verifier().authenticate(await issuer.sign({ organization_id }))).organizationId).toBe('north');
  },
);

it.each([
  [['north', 'south'], /several/],
  [{ north: {}, south: {} }, /several/],
  ...[undefined, null, '', [], {}].map((claim) => [claim, /missing.*"platform".*ORGANIZATION_CLAIM=none/]),
  ...['Acme Corp', '*', 7, [7], { id: 'north' }].map((claim) => [claim, /not an organization id/]),
])('refuses the organization claim %j', async (organization_id, cause) => {
  await expect(verifier().authenticate(await issuer.sign({ organization_id }))).rejects.toThrow(cause);
});

it.each([
  ["Auth0's claim", undefined, { org_id: 'south' }, 'south'],
  ['a claim that is set', 'tenant', { tenant: 'south', org_id: 'west' }, 'south'],
  ['the role for staff', undefined, { roles: ['platform'] }, undefined],
  ['its organization, even with the role for staff', undefined, { org_id: 'south', roles: ['platform'] }, 'south'],
  ['a deployment with no tenants', 'none', { org_id: 'south' }, undefined],
])('knows where a token acts from %s', async (_, organizationClaim, claims, expected) => {
  const token = await issuer.sign({ organization_id: undefined, ...claims });
  expect((await verifier({ organizationClaim }).authenticate(token)).organizationId).toBe(expected);
});

it('refuses a token whose two claims name different organizations', async () => {
  await expect(verifier().authenticate(await issuer.sign({ org_id: 'south' }))).rejects.toThrow(/several/);
});

it("takes Cognito's client_id in place of a missing aud, and never beside another", async () => {
  const attempt = async (claims) => verifier().authenticate(await issuer.sign(claims));
  await expect(attempt({ aud: undefined, client_id: 'metaledger' })).resolves.toMatchObject({ name: 'oidc:subject-7' });
  for (const claims of [
    { aud: undefined, client_id: 'other' },
    { aud: 'other', client_id: 'metaledger' },
    { aud: undefined },
  ])
    await expect(attempt(claims)).rejects.toThrow(/aud/);
});

it("leads the MCP SDK's OAuth flow from a 401 to the issuer", async () => {
  const api = await start();
  const refused = await fetch(`${api.url}/mcp`, { method: 'POST', body: '{}' });
  const { resourceMetadataUrl } = extractWWWAuthenticateParams(refused);
  expect([refused.status, String(resourceMetadataUrl)]).toEqual([
    401,
    `${api.url}/.well-known/oauth-protected-resource/mcp`,
  ]);
  for (const hint of [{ resourceMetadataUrl }, {}]) {
    expect(await discoverOAuthProtectedResourceMetadata(`${api.url}/mcp`, hint)).toMatchObject({
      resource: `${api.url}/mcp`,
      authorization_servers: [issuer.url],
    });
  }
});

it.each([
  ['resource_access.app.example.com.roles', { resource_access: { app: {}, 'app.example.com': { roles: ['author'] } } }],
  ['https://example.com/roles', { 'https://example.com/roles': 'author other' }],
  ['https://example.com/app.roles', { 'https://example.com/app': { roles: ['author'] } }],
])('finds the roles at %s', async (rolesClaim, claims) => {
  expect((await verifier({ rolesClaim }).authenticate(await issuer.sign(claims))).roles).toEqual(['author']);
});
