import { join } from 'node:path';
import {
  dashboard,
  dataset,
  divided,
  extension,
  listView,
  manifest,
  object,
  page,
  text,
  widget,
} from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes();
const faults = async (api) =>
  ok(await api.get('/meta/diagnostics')).entries.flatMap(({ name, findings }) =>
    findings.map(({ rule }) => `${rule} ${name}`),
  );
const outcomes = ({ organizations }) => organizations.map((one) => `${one.organizationId} ${one.name} ${one.outcome}`);

describe('stored extensions', () => {
  it('add to an object in code, for everyone or for one organization, now and in the past', async () => {
    const api = await sandbox.start({ definitions: { objects: [divided('deal')] } });
    const north = api.inOrganization('north');
    const { seq } = await api.save('object_extension', extension('deal', { region: text }));
    ok(await north.put('/meta/object_extension/deal', { extend: 'deal', fields: { tier: text } }));
    await api.restart();
    north.url = api.url;
    const merged = await north.read('object', 'deal');
    expect(merged._fieldSources).toEqual({
      region: { extension: 'deal', origin: 'runtime' },
      tier: { extension: 'deal', origin: 'runtime', organizationId: 'north' },
    });
    for (const read of [api.inOrganization('south').read('object', 'deal'), north.read('object', 'deal', `?at=${seq}`)])
      expect(Object.keys((await read).fields)).toEqual(['title', 'amount', 'region']);
  });

  it('are protected by the gate, and are not absorbed by a read that is sent back', async () => {
    const api = await sandbox.start();
    const north = api.inOrganization('north');
    await api.save('object', divided('deal'));
    await api.save('object_extension', extension('deal', { region: text }));
    await north.save('object_extension', extension('deal', { tier: text }));
    const view = listView('deal', 'tiers', { columns: ['tier'] });
    await north.save('view', view);
    expect(outcome(await api.inOrganization('south').trySave('view', view))).toBe('422 INVALID_METADATA');
    expect(outcome(await north.trySave('object_extension', extension('deal', {}), '?force=true'))).toBe(
      '422 INVALID_METADATA',
    );
    const head = await api.head();
    await api.save('object', await api.read('object', 'deal'));
    expect(await api.head()).toEqual(head);
    ok(await north.post('/meta/object/deal/rename', { field: 'tier', to: 'grade' }));
    expect((await north.read('view', 'deal.tiers')).config.columns).toEqual(['grade']);
  });

  it('have quotas that a setting changes', async () => {
    const env = { METALEDGER_ORGANIZATION_MAX_OBJECTS: '1', METALEDGER_ORGANIZATION_MAX_FIELDS: '3' };
    const north = (await sandbox.start({ env, definitions: { objects: [divided('deal')] } })).inOrganization('north');
    await north.save('object', object('visit'));
    for (const [type, body] of [
      ['object', { name: 'call', fields: {} }],
      ['object_extension', extension('deal', { a: text, b: text })],
    ])
      expect((await north.trySave(type, body)).body.issues).toMatchObject([{ rule: 'quota-exceeded' }]);
  });
});

describe('an upgrade', () => {
  const board = (...widgets) => dashboard('board', 'deals', { widgets });
  const counting = (id) => widget('deals', { id, values: ['rows'] });
  const rows = { name: 'rows', aggregate: 'count' };
  const release = (version, measures, ...widgets) => ({
    manifest: manifest('crm', { version }),
    objects: [object('deal')],
    datasets: [dataset('deals', 'deal', { measures })],
    dashboards: [board(...widgets)],
  });
  const first = release('1.0.0', [rows, ...dataset('deals', 'deal').measures], counting('first'));
  const second = release('2.0.0', [rows], counting('first'), counting('second'));
  const widgetsOf = async (api, query = '') =>
    (await api.read('dashboard', 'board', query)).widgets.map(({ id }) => id);

  async function customised() {
    const api = await sandbox.start();
    ok(await api.post('/apply', first));
    const [north, south] = ['north', 'south'].map((id) => api.inOrganization(id));
    await north.save('dashboard', { ...board(counting('first')), label: 'North' });
    await south.save('dashboard', board(counting('first'), widget('deals', { id: 'money' })));
    return { api, north, south };
  }

  it("is refused at the organization's item, until it is told to merge", async () => {
    const { api, north, south } = await customised();
    const { issues } = (await api.post('/apply', second)).body;
    expect(issues).toMatchObject([
      { item: { type: 'dashboard', organizationId: 'south' }, hint: expect.stringContaining('organizations=merge') },
    ]);
    const head = await api.head();
    const plan = ok(await api.post('/apply?organizations=merge&dryRun=true', second));
    expect([outcomes(plan), await api.head()]).toEqual([['north board merged', 'south board set_aside'], head]);

    const applied = ok(await api.post('/apply?organizations=merge', second));
    expect([applied.organizations, applied.seq]).toEqual([plan.organizations, head.seq + 1]);
    await api.restart();
    north.url = south.url = api.url;
    expect(await north.read('dashboard', 'board')).toMatchObject({ label: 'North', widgets: { length: 2 } });
    expect([await widgetsOf(south), await widgetsOf(south, '?state=draft')]).toEqual([
      ['first', 'second'],
      ['first', 'money'],
    ]);
    expect(await faults(api)).toEqual(['set-aside board']);
  });

  it('keeps a draft that is there, and names the version that it set aside', async () => {
    const { api, south } = await customised();
    await south.save('dashboard', board(counting('unfinished')), '?mode=draft');
    const { version } = ok(await api.post('/apply?organizations=merge', second)).organizations[1];
    expect(await widgetsOf(south, '?state=draft')).toEqual(['unfinished']);
    expect(ok(await south.get(`/meta/dashboard/board/diff?from=${version}&to=${version + 2}`))).toMatchObject({
      fromVersion: version,
    });
    expect(version).toBe(1);
  });

  it('sets aside what needs an item that is set aside, and can be reverted whole', async () => {
    const api = await sandbox.start();
    const north = api.inOrganization('north');
    await api.save('object', divided('deal'));
    await north.save(
      'object_extension',
      extension('deal', { twice: { type: 'formula', expression: 'record.amount * 2' } }),
    );
    await north.save('view', listView('deal', 'mine', { columns: ['twice'] }));
    const saved = await api.save(
      'object',
      { ...divided('deal'), fields: { title: text } },
      '?force=true&organizations=merge',
    );
    expect(outcomes(saved)).toEqual(['north deal set_aside', 'north deal.mine set_aside']);
    expect([await north.names('view'), await faults(north)]).toEqual([[], ['set-aside deal.mine', 'set-aside deal']]);
    ok(await api.post(`/log/${saved.seq}/revert`));
    expect([await north.names('view'), await faults(north)]).toEqual([['deal.mine'], []]);
  });

  it("lifts no finding of the environment, and is not for an organization's token", async () => {
    const { api } = await customised();
    const broken = { ...second, dashboards: [board(widget('deals'))] };
    expect(outcome(await api.post('/apply?organizations=merge', broken))).toBe('422 INVALID_METADATA');
    const bound = await api.withRoles('north', ['publisher'], { organizationId: 'north' });
    expect(outcome(await bound.trySave('page', page('home'), '?organizations=merge'))).toBe('403 FORBIDDEN');
  });

  it("sets aside an organization's item whose name a rename takes", async () => {
    const api = await sandbox.start();
    const [north, south] = ['north', 'south'].map((id) => api.inOrganization(id));
    await api.save('page', page('home'));
    await south.save('page', page('home', { label: 'Copy' }));
    for (const one of [north, south]) await one.save('page', page('start', { label: 'Own' }));
    const rename = (query) => api.post(`/meta/page/home/rename${query}`, { to: 'start' });
    expect((await rename('')).body.issues).toMatchObject([{ hint: expect.stringContaining('organizations=merge') }]);
    expect(outcomes(ok(await rename('?organizations=merge')))).toEqual([
      'north start set_aside',
      'south start set_aside',
    ]);
    await api.restart();
    const labels = ['north', 'south'].flatMap((id) =>
      ['', '?state=draft'].map(async (query) => (await api.inOrganization(id).read('page', 'start', query)).label),
    );
    expect(await Promise.all(labels)).toEqual(['home', 'Own', 'Copy', 'Own']);
  });

  it('merges with a change, and from the command line', async () => {
    const { api, north } = await customised();
    ok(await api.post('/changes', { name: 'next' }));
    ok(await api.post('/apply?change=next', second));
    expect(outcome(await api.post('/changes/next/merge', {}))).toBe('422 INVALID_METADATA');
    const merged = await sandbox.cli(['change', 'merge', 'next', '--merge-organizations'], api);
    expect(merged).toMatchObject({ status: 0, stdout: expect.stringMatching(/set aside.*south|south.*set aside/) });

    const third = release('3.0.0', [rows], counting('second'));
    const file = join(sandbox.folder({ 'app.json': third }), 'app.json');
    expect((await sandbox.cli(['apply', file, '--merge-organizations'], api)).status).toBe(0);
    expect(await widgetsOf(north)).toEqual(['second']);
  });

  it('leaves a copy behind without the option, which shows its base and can catch up after a restart', async () => {
    const { api, north } = await customised();
    await api.save('dashboard', board(counting('first'), counting('second')));
    await api.restart();
    north.url = api.url;
    expect(ok(await north.get('/meta/dashboard/board/layers'))).toMatchObject({
      base: { widgets: { length: 1 } },
      environment: { widgets: { length: 2 } },
      overlay: { label: 'North' },
    });
    expect(await faults(north)).toEqual(['copy-behind board']);
    ok(await north.post('/meta/dashboard/board/rebase'));
    expect([await widgetsOf(north), await faults(north)]).toEqual([['first', 'second'], []]);
    expect(outcome(await api.inOrganization('west').post('/meta/dashboard/board/rebase'))).toBe(
      '404 RESOURCE_NOT_FOUND',
    );
  });
});
