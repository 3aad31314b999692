import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dataset, extension, listView, manifest, page, text } from '../../libs/catalog/src/testing/bodies';
import { create, number, ofTenants, openChange, plain, renameField, rows, rules } from '../records/shapes';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();
const exportOf = async (api) => ok(await api.get('/export?environmentOnly=true'));

async function pair(bundle) {
  const servers = [await sandbox.start(), await sandbox.start()];
  for (const api of servers) ok(await api.post('/apply', bundle));
  return servers;
}

it('carries renames through files, a swap and a reused name, and leaves organizations out', async () => {
  const [staging, production] = await pair({
    manifest: manifest('shop'),
    objects: [plain('quote', { price: number, a: text, b: text })],
  });
  await create(production, 'quote', { price: 40, a: 'A', b: 'B' });
  for (const [field, to] of [
    ['price', 'cost'],
    ['a', 'c'],
    ['b', 'a'],
    ['c', 'b'],
  ])
    await renameField(staging, 'quote', field, to);
  ok(await staging.post('/meta/object/quote/rename', { to: 'offer' }));
  await staging.save('object', plain('offer', { cost: number, b: text, a: text, price: number }));
  await staging.save('object', plain('quote', { price: number }));
  await staging.inOrganization('north').save('page', page('trial'));

  const folder = sandbox.folder();
  await sandbox.cli(['export', folder], staging);
  expect(JSON.parse(readFileSync(join(folder, 'shop/identities.json'), 'utf8')).identities).toMatchObject([
    { name: 'offer', field: { cost: 'price$0', price: 'price$1' } },
  ]);
  expect((await sandbox.cli(['apply', folder], production)).stdout).toContain('object/offer, renamed from quote');
  expect((await sandbox.cli(['apply', join(folder, 'shop/object')], production)).stdout).toContain('Nothing to do');
  await production.restart();
  expect([await rows(production, 'offer'), await rows(production, 'quote')]).toMatchObject([
    [{ cost: 40, price: null, a: 'B', b: 'A' }],
    [],
  ]);
  expect(await production.inOrganization('north').names('page')).toEqual([]);
});

it('does not give a field the values of another that had its name, and gives them back to an older release', async () => {
  const [staging, production] = await pair({ objects: [plain('quote', { price: number })] });
  const first = await exportOf(staging);
  await create(production, 'quote', { price: 40 });
  await staging.save('object', plain('quote', { better: number }), '?force=true');
  await renameField(staging, 'quote', 'better', 'price');
  const second = await exportOf(staging);

  expect(outcome(await production.post('/apply', second))).toBe('409 DESTRUCTIVE_CHANGE');
  const change = await openChange(production, 'release');
  ok(await production.post(`/apply${change}&force=true`, second));
  expect(outcome(await production.post('/changes/release/merge', {}))).toBe('409 DESTRUCTIVE_CHANGE');
  ok(await production.post('/changes/release/merge?force=true', {}));
  expect(await rows(production, 'quote')).toMatchObject([{ price: null }]);
  ok(await production.post('/apply?force=true', first));
  expect(await rows(production, 'quote')).toMatchObject([{ price: 40 }]);
});

it("carries a measure's rename to production's tenants, and an extension's fields to its records", async () => {
  const sums = dataset('sums', 'deal');
  const [staging, production] = await pair({
    objects: [ofTenants('deal', { title: text, amount: number })],
    datasets: [sums],
    objectExtensions: [extension('deal', { zone: text })],
  });
  const north = production.inOrganization('north');
  await north.save('dashboard', {
    name: 'board',
    label: 'Board',
    widgets: [{ id: 'sum', dataset: 'sums', values: ['total'] }],
  });
  await create(north, 'deal', { zone: 'EU' });
  ok(await staging.post('/meta/dataset/sums/rename', { measure: 'total', to: 'revenue' }));
  await renameField(staging, 'deal', 'zone', 'region');
  ok(await staging.post('/meta/object/deal/rename', { to: 'sale' }));
  ok(await production.post('/apply', await exportOf(staging)));
  expect([(await north.read('dashboard', 'board')).widgets[0].values, await rows(north, 'sale')]).toMatchObject([
    ['revenue'],
    [{ region: 'EU' }],
  ]);
});

it('agrees with a server that started from the final files, with their keys or without', async () => {
  const [production] = await pair({ objects: [plain('quote', { price: number })] });
  await create(production, 'quote', { price: 40 });
  const keyed = {
    objects: [plain('offer', { cost: { ...number, renamedFrom: 'price' }, price: number }, { renamedFrom: 'quote' })],
  };
  ok(await production.post('/apply', keyed));
  for (const bundle of [keyed, { objects: [plain('offer', { cost: number, price: number })] }]) {
    const staging = await sandbox.start();
    ok(await staging.post('/apply', bundle));
    expect(ok(await production.post('/apply', await exportOf(staging))).changes).toEqual([]);
  }
});

it('makes a swap by renamedFrom once, also on a server that starts with it', async () => {
  const [old, fresh] = [await sandbox.start(), await sandbox.start()];
  ok(await old.post('/apply', { objects: [plain('box', { a: text, b: text })] }));
  await create(old, 'box', { a: 'A', b: 'B' });
  const swap = { objects: [plain('box', { a: { ...text, renamedFrom: 'b' }, b: { ...text, renamedFrom: 'a' } })] };
  for (const api of [old, fresh]) {
    ok(await api.post('/apply', swap));
    expect(ok(await api.post('/apply', swap)).changes).toEqual([]);
  }
  expect(await rows(old, 'box')).toMatchObject([{ a: 'B', b: 'A' }]);
});

it("takes no identity that would reach the service's tables or a row's owner", async () => {
  const api = await sandbox.start();
  const objects = [ofTenants('deal', { whose: text })];
  const stating = (keys) => api.post('/apply', { objects, identities: [{ type: 'object', name: 'deal', ...keys }] });
  expect(outcome(await stating({ identity: '../x' }))).toBe('400 INVALID_REQUEST');
  ok(await stating({ identity: '_metaledger_columns', field: { whose: 'organization_id' } }));
  expect((await exportOf(api)).identities).toEqual([]);
});

describe('an apply that would overwrite', () => {
  const release = (more = {}) => ({ pages: [page('home', more)] });

  it('a direct edit needs force, unless the files have had that edit', async () => {
    const api = await sandbox.start();
    ok(await api.post('/apply', release()));
    await api.save('page', page('home', { icon: 'hot' }));
    const refused = await api.post('/apply', release({ label: 'Next' }));
    expect([outcome(refused), rules(refused)]).toEqual(['409 METADATA_CONFLICT', ['overwrites-direct-edit']]);
    expect(ok(await api.post('/plan', release())).findings).toMatchObject([
      { rule: 'overwrites-direct-edit', severity: 'error' },
    ]);

    expect(ok(await api.post('/apply', release({ icon: 'hot' }))).commitId).toBeUndefined();
    await api.restart();
    ok(await api.post('/apply', release({ icon: 'cool' })));
  });

  it('a direct rename needs force, and then takes the values back', async () => {
    const api = await sandbox.start();
    ok(await api.post('/apply', { objects: [plain('quote', { price: number })] }));
    const bundle = await exportOf(api);
    await create(api, 'quote', { price: 40 });
    await renameField(api, 'quote', 'price', 'cost');
    expect(rules(await api.post('/apply', bundle))).toEqual(['overwrites-direct-edit']);
    ok(await api.post('/apply?force=true', bundle));
    ok(await api.post('/meta/object/quote/rename', { to: 'offer' }));
    expect(rules(await api.post('/apply', bundle))).toEqual(['overwrites-direct-edit']);
    ok(await api.post('/apply?force=true', bundle));
    expect(await rows(api, 'quote')).toMatchObject([{ price: 40 }]);
  });

  it('a direct edit still needs force after an apply has renamed what it uses, and nothing else does', async () => {
    const api = await sandbox.start();
    const files = (name, field, more = {}) => ({
      objects: [plain(name, { title: text, [field]: text })],
      views: [listView(name, 'all'), listView(name, 'few', { columns: [field], ...more })],
    });
    ok(await api.post('/apply', files('deal', 'a')));
    await api.save('view', listView('deal', 'all', { columns: ['title', 'a'] }));
    ok(
      await api.post('/apply', {
        objects: [plain('sale', { title: text, b: { ...text, renamedFrom: 'a' } }, { renamedFrom: 'deal' })],
      }),
    );
    expect((await api.post('/apply', files('sale', 'b', { label: 'Few' }))).body.issues).toMatchObject([
      { rule: 'overwrites-direct-edit', item: { name: 'sale.all' } },
    ]);
  });

  it('a direct edit through a change needs force at the merge', async () => {
    const api = await sandbox.start();
    ok(await api.post('/apply', release()));
    await api.save('page', page('home', { label: 'Hotfix' }));
    ok(await api.post(`/apply${await openChange(api, 'next')}`, release()));
    expect(ok(await api.get('/changes/next')).needsForce).toBe(true);
    expect(rules(await api.post('/changes/next/merge', {}))).toEqual(['overwrites-direct-edit']);
    ok(await api.post('/changes/next/merge?force=true', {}));
  });

  it("an organization's item from outside needs force", async () => {
    const api = await sandbox.start();
    const ours = (label) => ({ pages: [page('ours', { label, _organizationId: 'north' })] });
    ok(await api.post('/apply', ours('First')));
    expect(rules(await api.post('/apply', ours('Trial')))).toEqual(['overwrites-organization-item']);
    ok(await api.inOrganization('north').post('/apply', ours('Second')));
    ok(await api.post('/apply?force=true', ours('Trial')));
  });
});
