import { setTimeout as sleep } from 'node:timers/promises';
import { text } from '../../libs/catalog/src/testing/bodies';
import { ALL, create, HIDDEN, number, OPEN, openChange, plain, READ, renameField, rowRule } from '../records/shapes';
import { Client, ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { Issuer } from '../support/issuer';

const sandbox = useNodes();
const firm = plain('firm', { region: text, revenue: number }, OPEN);
const sales = (more = {}) => ({ name: 'sales', objects: { firm: READ }, ...more });
const byRegion = { rowLevelSecurity: [rowRule('firm', 'all', 'region == current_user.region')] };

async function start(set = sales(), options = {}) {
  const api = await sandbox.start(options);
  ok(await api.post('/apply', { objects: [firm], permissions: [set] }));
  ok(
    await api.post(
      '/data/firm/createMany',
      ['north', 'south'].map((id) => ({ id, region: id, revenue: 5 })),
    ),
  );
  return api;
}

const seenBy = async (api) => (await api.get('/data/firm')).body.records?.map(({ id }) => id);

it('gives a token back a set that is restored, and never one that only takes its name', async () => {
  const api = await start();
  const rep = await api.withRoles('rep', [], { permissionSets: ['sales'] });
  const { seq } = ok(await api.delete('/meta/permission/sales'));
  expect(await seenBy(rep)).toBeUndefined();
  ok(await api.post(`/log/${seq}/revert`));
  expect(await seenBy(rep)).toHaveLength(2);
  ok(await api.delete('/meta/permission/sales'));
  await api.save('permission', sales({ label: 'Another' }));
  ok(await api.post('/meta/permission/sales/rename', { to: 'sellers' }));
  await api.restart({ port: Number(new URL(api.url).port) });
  expect(await seenBy(rep)).toBeUndefined();
  expect(await seenBy(await api.withRoles('later', [], { permissionSets: ['sellers'] }))).toHaveLength(2);
});

it('refuses a membership that could mislead, and warns of a set that is not served', async () => {
  const api = await start();
  for (const more of [
    {},
    { attributes: { id: 'boss' } },
    { attributes: { deep: {} } },
    { attributes: [] },
    { permissionSets: ['a/b'] },
  ])
    expect([more, (await api.post('/tokens', { name: 'rep', ...more })).status]).toEqual([more, 400]);
  expect(await seenBy(await api.withRoles('lost', ['data-reader'], { permissionSets: null }))).toBeUndefined();
  expect(ok(await api.post('/tokens', { name: 'rep', permissionSets: ['sale'] })).warnings).toEqual([
    'No permission set "sale" is served. Did you mean "sales"?',
  ]);
});

it('takes a membership from claims, and makes everybody a member once one is configured', async () => {
  const issuer = await Issuer.start(sandbox);
  const env = {
    METALEDGER_OIDC_ISSUER: issuer.url,
    METALEDGER_OIDC_AUDIENCE: 'metaledger',
    METALEDGER_OIDC_ORGANIZATION_CLAIM: 'none',
  };
  const api = await start(sales(byRegion), { env });
  const seenWith = async (claims) =>
    seenBy(new Client(api.url, await issuer.sign({ roles: ['data-reader'], ...claims })));
  expect(await seenWith({})).toHaveLength(2);
  expect(await seenWith({ permission_sets: ['sales'], attributes: { region: 'south' } })).toEqual(['south']);
  expect(await seenWith({ permission_sets: null })).toBeUndefined();
  await api.restart({
    env: {
      ...env,
      METALEDGER_OIDC_PERMISSION_SETS_CLAIM: 'app.sets',
      METALEDGER_OIDC_ATTRIBUTE_CLAIMS: 'region=app.zone,email',
    },
  });
  ok(await api.post('/meta/permission/sales/rename', { to: 'sellers' }));
  expect(await seenWith({ app: { sets: 'sales other', zone: 'north' } })).toEqual(['north']);
  expect(await seenWith({})).toBeUndefined();
  expect(await seenWith({ app: { sets: 'sellers', zone: 'north' }, positions: [7] })).toBeUndefined();
});

it('matches nothing with a rule in code that cannot become SQL, and lists it', async () => {
  const rowLevelSecurity = [rowRule('firm', 'select', 'region.matches("n.*")')];
  const api = await sandbox.start({ definitions: { objects: [firm], permissions: [sales({ rowLevelSecurity })] } });
  await create(api, 'firm', { region: 'north' });
  expect(await seenBy(await api.withRoles('rep', [], { permissionSets: ['sales'] }))).toEqual([]);
  expect((await api.get('/meta/diagnostics')).text).toContain('access-rule-invalid');
});

it('tells a front end what the caller may do, and an admin why', async () => {
  const api = await start(
    sales({ ...byRegion, objects: { firm: { ...ALL, allowDelete: false } }, fields: { 'firm.revenue': HIDDEN } }),
  );
  const rep = await api.withRoles('rep', [], { permissionSets: ['sales'], attributes: { region: 'north' } });
  expect(ok(await rep.get('/me/permissions'))).toMatchObject({
    objects: {
      firm: {
        allowRead: true,
        allowEdit: true,
        allowDelete: false,
        rows: { read: expect.stringContaining('all_rule') },
      },
    },
    fields: { 'firm.revenue': { readable: false, editable: false } },
  });
  expect(ok(await (await api.withRoles('viewer', ['reader'])).get('/me/permissions')).objects).toEqual({});
  const against = async (more) => {
    const { allowed, reasons } = ok(await api.post('/access/explain', { member: 'rep', object: 'firm', ...more }));
    return allowed || reasons.find(({ allows }) => !allows).message;
  };
  expect(await against({ id: 'north', action: 'edit' })).toBe(true);
  expect(await against({ id: 'south' })).toContain('not among the records that pass the row rule "all_rule"');
  expect(await against({ id: 'north', action: 'delete' })).toBe((await rep.delete('/data/firm/north')).body.message);
  expect(await against({ field: 'revenue' })).toContain('the set "sales" hides it');
  expect(
    await against({ member: 'anyone', permissionSets: ['sales'], attributes: { region: 'south' }, id: 'south' }),
  ).toBe(true);
  expect(ok(await api.post('/access/records', { member: 'rep', object: 'firm' }))).toEqual(
    ok(await rep.get('/data/firm')),
  );
  const tenant = await api.withRoles('tenant', ['admin'], { organizationId: 'north' });
  expect(outcome(await tenant.post('/access/records', { member: 'rep', object: 'firm' }))).toBe(
    '404 RESOURCE_NOT_FOUND',
  );
  const held = await api.withRoles('held', ['admin'], { permissionSets: [] });
  expect(outcome(await held.post('/access/records', { member: 'rep', object: 'firm' }))).toBe('403 FORBIDDEN');
});

it('says who could read a field at any moment, under the names of then or of today', async () => {
  const api = await start();
  const moment = async () => sleep(3, await sleep(3).then(() => new Date().toISOString()));
  const empty = await moment();
  const { id } = ok(await api.post('/tokens', { name: 'rep', permissionSets: ['sales'] }));
  await api.withRoles('sync', ['data-reader']);
  await api.withRoles('viewer', ['reader']);
  const open = await moment();
  await api.save('permission', sales({ fields: { 'firm.revenue': HIDDEN } }));
  const hidden = await moment();
  await api.save('permission', sales());
  await renameField(api, 'firm', 'revenue', 'turnover');
  ok(await api.post('/meta/permission/sales/rename', { to: 'sellers' }));
  ok(await api.delete(`/tokens/${id}`));
  const readers = async (query) =>
    ok(await api.get(`/access?object=firm&${query}`))
      .holders.map(({ actor }) => actor)
      .join();
  expect(await readers(`field=revenue&at=${empty}`)).toBe('admin');
  expect(await readers(`field=turnover&at=${open}`)).toBe('admin,rep,sync');
  expect([await readers(`field=revenue&at=${hidden}`), await readers(`at=${hidden}`)]).toEqual([
    'admin,sync',
    'admin,rep,sync',
  ]);
  expect(await readers('field=turnover')).toBe('admin,sync');
  expect(outcome(await api.get('/access?object=firm&feld=revenue'))).toMatch(/^400/);
  const auditor = await api.withRoles('theirs', ['auditor'], { organizationId: 'north' });
  expect(ok(await auditor.get('/access')).holders).toEqual([]);
  const { stdout, stderr } = await sandbox.cli(['access', '--object', 'firm', '--at', open, '--csv'], api);
  expect(stdout).toContain(',member,rep,,sales,firm,,read,"all records",,\r\n');
  expect(stderr).toContain('known only by their sets');
});

it('says in a dry run, a plan and a review who gains access, also after the merge', async () => {
  const api = await start(sales({ fields: { 'firm.revenue': HIDDEN } }));
  const words = 'Holders of "sales" can now read the field "revenue" of "firm".';
  const access = [
    { permissionSet: 'sales', object: 'firm', field: 'revenue', gained: ['read'], lost: [], text: words },
  ];
  for (const query of ['?dryRun=true', '?dryRun=true&mode=draft'])
    expect((await api.save('permission', sales(), query)).access).toEqual(access);
  expect(ok(await api.post('/plan', { permissions: [sales()] })).access).toEqual(access);
  const change = await openChange(api, 'reveal');
  await api.save('permission', sales(), change);
  expect(ok(await api.get(`/access/grants${change}`)).grants).toMatchObject([
    { permissionSet: 'sales', hiddenFields: [] },
  ]);
  expect((await sandbox.cli(['change', 'show', 'reveal'], api)).stdout).toContain(words);
  ok(await api.post('/changes/reveal/merge'));
  expect(ok(await api.get('/changes/reveal')).access).toEqual(access);
});

it('issues a member on the command line, and explains there', async () => {
  const api = await start(sales(byRegion));
  const { stdout } = await sandbox.cli(
    ['token', 'create', 'rep', '--permission-sets', 'sales', '--attribute', 'region=south'],
    api,
  );
  expect(await seenBy(new Client(api.url, stdout.trim()))).toEqual(['south']);
  expect((await sandbox.cli(['explain', 'rep', 'read', 'firm', 'north'], api)).stdout).toMatch(
    /^Refused\.\n[^]*- It is not among/,
  );
});

it('keeps a token from a set of the same name that its organization or the environment makes later', async () => {
  const api = await start();
  const north = api.inOrganization('north');
  await north.save('permission', { name: 'local', objects: {} });
  const rep = await api.withRoles('rep', [], { organizationId: 'north', permissionSets: ['sales', 'local'] });
  ok(await api.delete('/meta/permission/sales'));
  ok(await north.delete('/meta/permission/local'));
  await north.save('permission', sales());
  await api.save('permission', sales({ name: 'local' }));
  expect(ok(await rep.get('/me')).permissionSets).toEqual([]);
});

it("lists a grant that needs another set, and one of the platform under an organization's copy", async () => {
  const api = await sandbox.start();
  await api.save('object', { ...firm, tenancy: { enabled: true }, requiredPermissions: ['hr'] });
  await api.save('permission', sales());
  await api.inOrganization('north').save('permission', sales({ systemPermissions: ['hr'] }));
  await api.withRoles('staff', [], { permissionSets: ['sales'] });
  expect(ok(await api.get('/access?object=firm'))).toMatchObject({
    grants: [
      { allows: ['read'], requires: ['hr'] },
      { organizationId: 'north', requires: [] },
    ],
    holders: [{ actor: 'admin' }, { actor: 'staff', organizationId: 'north' }],
  });
});
