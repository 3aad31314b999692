import {
  choice,
  dataset,
  divided,
  extension,
  formula,
  listView,
  lookup,
  page,
  script,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { create, number, ofTenants, openChange, plain, renameField, rows, rules } from '../records/shapes';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();
const MERGE = '?force=true&organizations=merge';
const faults = async (api) => ok(await api.get('/meta/diagnostics')).entries.flatMap(({ findings }) => findings);

async function started(options = {}) {
  const api = await sandbox.start(options);
  const tenant = (id) => api.withRoles(id, ['publisher', 'data-writer'], { organizationId: id });
  return { api, north: await tenant('north'), south: await tenant('south') };
}

describe("a copy's base", () => {
  it('is what its author started from, through a change or a draft that a save finishes', async () => {
    const { api, north, south } = await started();
    const welcome = (more) => page('welcome', { description: 'first', ...more });
    await api.save('page', welcome({}));
    await north.save('page', welcome({ label: 'Ours' }), await openChange(north, 'ours'));
    await south.save('page', welcome({ label: 'Ours' }), '?mode=draft');
    await api.save('page', welcome({ description: 'second' }));
    ok(await north.post('/changes/ours/merge', {}));
    await south.save('page', welcome({ label: 'Ours' }));
    await api.restart();
    for (const tenant of [north, south].map((one) => Object.assign(one, { url: api.url }))) {
      expect(await faults(tenant)).toMatchObject([{ rule: 'copy-behind' }]);
      ok(await tenant.post('/meta/page/welcome/rebase', {}));
      expect(await tenant.read('page', 'welcome')).toEqual(welcome({ label: 'Ours', description: 'second' }));
    }
  });

  it("follows renames, so that they do not count as the organization's edits", async () => {
    const { api, north } = await started();
    await api.save('object', divided('deal', { cost: number }));
    await api.save('dataset', dataset('deals', 'deal'));
    await north.save('dataset', dataset('deals', 'deal', { label: 'Ours' }));
    await api.save('dataset', dataset('deals', 'deal', { description: 'Later' }));
    await renameField(api, 'deal', 'amount', 'net');
    await api.save(
      'dataset',
      dataset('deals', 'deal', { measures: [{ name: 'total', aggregate: 'sum', field: 'cost' }] }),
      MERGE,
    );
    expect(await north.read('dataset', 'deals')).toMatchObject({ label: 'Ours', measures: [{ field: 'cost' }] });
  });
});

it("renames an organization's field and object out of the way in a merged change, which a revert undoes", async () => {
  const { api, north } = await started();
  await api.save('object', divided('part'));
  await north.save('object', plain('visit', { note: text }));
  await north.save(
    'object_extension',
    extension('part', { price: number, twice: formula('record.price * 2'), at: lookup('visit') }),
  );
  await north.save('view', listView('part', 'ours', { columns: ['price'] }));
  await create(north, 'part', { amount: 7, price: 100, at: (await create(north, 'visit', { note: 'ours' })).id });

  const change = await openChange(api, 'upgrade');
  await renameField(api, 'part', 'amount', 'price', change);
  await api.save('object', divided('visit'), change);
  expect(rules(await api.post('/changes/upgrade/merge', {}))).toEqual(['name-in-organization']);
  const { seq } = ok(await api.post('/changes/upgrade/merge?organizations=merge', {}));
  await api.restart();
  north.url = api.url;
  expect(ok(await api.get('/changes/upgrade')).organizations).toMatchObject([
    { name: 'visit', outcome: 'renamed', to: 'our_visit' },
    { field: 'price', to: 'our_price' },
  ]);
  expect([await rows(north, 'part'), await rows(north, 'our_visit'), await rows(north, 'visit')]).toMatchObject([
    [{ price: 7, our_price: 100, twice: 200, at: expect.any(String) }],
    [{ note: 'ours' }],
    [],
  ]);
  expect((await north.read('view', 'part.ours')).config.columns).toEqual(['our_price']);

  ok(await api.post(`/log/${seq}/revert`, {}));
  expect([await rows(north, 'part'), await rows(north, 'visit')]).toMatchObject([
    [{ amount: 7, price: 100, twice: 200 }],
    [{ note: 'ours' }],
  ]);
});

it('sets aside only what breaks, counts its values, and tells the organization until it is mended', async () => {
  const { api, north } = await started();
  await api.save('object', ofTenants('fax', { number: text }));
  await api.save('object', divided('account'));
  const ours = { region: text, line: lookup('fax'), has_line: formula('record.line != null') };
  await north.save(
    'object_extension',
    extension('account', ours, {
      validations: [script('record.line == "x"'), script('record.region == "x"', { name: 'stays' })],
    }),
  );
  await create(north, 'account', { region: 'fjords', line: (await create(north, 'fax', {})).id });

  const preview = ok(await api.delete(`/meta/object/fax${MERGE}&dryRun=true`));
  expect(preview.advisories).toContainEqual(
    expect.objectContaining({ rule: 'records-affected', path: 'fields.line', count: 1 }),
  );
  const { organizations } = ok(await api.delete(`/meta/object/fax${MERGE}`));
  expect(organizations).toMatchObject([
    { outcome: 'set_aside', parts: ['fields.line', 'fields.has_line', 'validations.rule'] },
  ]);
  await renameField(api, 'account', 'title', 'name');
  await api.restart();
  north.url = api.url;
  expect(await rows(north, 'account')).toMatchObject([{ region: 'fjords' }]);
  expect(outcome(await north.post('/data/account', { region: 'x' }))).toBe('400 VALIDATION_FAILED');
  expect((await faults(north))[0]).toMatchObject({
    rule: 'set-aside',
    message: expect.stringContaining('object/fax'),
    hint: expect.stringContaining('draft'),
  });
  expect(ok(await api.get('/organizations')).organizations[0]).toMatchObject({
    id: 'north',
    findings: { 'set-aside': 3 },
  });

  ok(await api.post('/meta/object/fax/rollback', { toVersion: 1 }));
  ok(await north.post('/meta/object_extension/account/publish', {}));
  expect([await faults(north), await rows(north, 'account')]).toMatchObject([[], [{ has_line: true }]]);
});

it('keeps all that several upgrades set aside, in a draft that was there too', async () => {
  const { api, north, south } = await started();
  await api.save('object', ofTenants('firm', { fax: text, tel: text }));
  const ours = (more = {}) =>
    extension('firm', { has_fax: formula('record.fax != null'), has_tel: formula('record.tel != null'), ...more });
  for (const tenant of [north, south]) await tenant.save('object_extension', ours());
  await south.save('object_extension', ours({ drafted: text }), '?mode=draft');
  await south.save('object_extension', ours({ later: text }));
  for (const fields of [{ tel: text }, {}]) await api.save('object', ofTenants('firm', fields), MERGE);
  expect((await faults(north)).map(({ path }) => path)).toEqual(['fields.has_fax', 'fields.has_tel']);

  ok(await api.post('/meta/object/firm/rollback', { toVersion: 1 }));
  ok(await south.post('/meta/object_extension/firm/refresh', {}));
  for (const tenant of [north, south]) ok(await tenant.post('/meta/object_extension/firm/publish', {}));
  expect([await north.read('object_extension', 'firm'), await south.read('object_extension', 'firm')]).toEqual([
    ours(),
    ours({ drafted: text, later: text }),
  ]);
});

it('gives each field that makes way a name of its own', async () => {
  const { api, north } = await started();
  await api.save('object', divided('part'));
  await north.save('object_extension', extension('part', { price: number, price_2: number, our_price: number }));
  await create(north, 'part', { price: 1, price_2: 2, our_price: 3 });
  await api.save('object', divided('part', { price: number, price_2: number }), MERGE);
  expect(await rows(north, 'part')).toMatchObject([{ price: null, our_price_2: 1, our_price_2_2: 2, our_price: 3 }]);
});

it("rolls an organization's items back under the names that an upgrade gave them", async () => {
  const { api, north } = await started();
  await api.save('object', divided('part'));
  for (const label of ['First', 'Second']) {
    await north.save('object_extension', extension('part', { price: { ...number, label } }));
    await north.save('object', plain('visit', { note: text }, { label }));
  }
  await create(north, 'part', { price: 100 });
  ok(await api.post(`/apply${MERGE}`, { objects: [divided('part', { price: number }), divided('visit')] }));
  for (const item of ['object_extension/part', 'object/our_visit'])
    ok(await north.post(`/meta/${item}/rollback`, { toVersion: 1 }));
  expect([
    (await north.read('object', 'part')).fields.our_price,
    await north.read('object', 'our_visit'),
    await rows(north, 'part'),
  ]).toMatchObject([{ label: 'First' }, { label: 'First' }, [{ our_price: 100, price: null }]]);
});

it("never reads code's field or object in place of an organization's that it shadows", async () => {
  const { api, north } = await started({ definitions: { objects: [divided('part')] } });
  await north.save('object', plain('visit', { title: text }));
  const ours = {
    price: number,
    twice: formula('record.price * 2'),
    at: lookup('visit'),
    place: formula('record.at.title'),
  };
  await north.save('object_extension', extension('part', ours, { validations: [script('record.twice == null')] }));
  await north.save('object', plain('visit', { title: text, of: lookup('part'), worth: formula('record.of.price') }));
  const { id } = await create(north, 'part', { price: 100, at: (await create(north, 'visit', { title: 'ours' })).id });

  await api.restart({ definitions: { objects: [divided('part', { price: number }), divided('visit')] } });
  north.url = api.url;
  expect(ok(await north.patch(`/data/part/${id}`, { price: 5 })).record).toMatchObject({
    price: 5,
    twice: null,
    place: null,
  });
  ok(await north.post('/meta/object_extension/part/rename', { field: 'price', to: 'our_price' }));
  ok(await north.post('/meta/object/visit/rename', { to: 'our_visit' }));
  expect([await rows(north, 'part'), await faults(north)]).toMatchObject([
    [{ price: 5, our_price: 100, twice: 200, place: 'ours' }],
    [],
  ]);
  expect((await north.read('object', 'our_visit')).fields.worth).toEqual(formula('record.of.our_price'));
});

it("takes an organization's own options in its records alone", async () => {
  const { api, north, south } = await started();
  await api.save('object', divided('deal', { stage: { ...choice('new'), allowOwnOptions: true } }));
  await north.save('object_extension', extension('deal', {}, { options: { stage: choice('survey').options } }));
  const write = async (tenant) => outcome(await tenant.post('/data/deal', { stage: 'survey' }));
  expect([await write(north), await write(south)]).toEqual(['201', '400 VALIDATION_FAILED']);
  const { organizations } = await api.save('object', divided('deal', { stage: choice('new') }), MERGE);
  expect([organizations, await rows(north, 'deal')]).toMatchObject([
    [{ parts: ['options.stage'] }],
    [{ stage: 'survey' }],
  ]);
});
