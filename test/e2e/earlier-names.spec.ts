import {
  choice,
  dataset,
  datasource,
  divided,
  extension,
  formula,
  lookup,
  manifest,
  object,
  page,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { create, number, openChange, plain, renameField, rows, rules } from '../records/shapes';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';

const sandbox = useNodes(afterAll);
let api;

beforeAll(async () => {
  api = await sandbox.start();
});

describe('an open change', () => {
  it('follows renames of its item and of what it reads, keeps its approval, and can be edited on', async () => {
    await api.save('object', plain('maker', { rate: number }));
    await api.save('object', plain('part', { price: number }));
    const change = await openChange(api, 'double');
    const author = await api.withRoles('author', ['author']);
    await author.save(
      'object',
      plain('part', { price: number, by: lookup('maker'), total: formula('record.price * record.by.rate') }),
      change,
    );
    ok(await api.post('/changes/double/approve', { digest: ok(await api.get('/changes/double')).digest }));

    await renameField(api, 'part', 'price', 'net');
    await renameField(api, 'maker', 'rate', 'factor');
    for (const [name, to] of [
      ['part', 'piece'],
      ['maker', 'part'],
    ])
      ok(await api.post(`/meta/object/${name}/rename`, { to }));
    await api.save('object', plain('piece', { net: number, price: number }));
    await api.restart();
    expect(ok(await api.get('/changes/double'))).toMatchObject({
      mergeable: true,
      approvals: [{ current: true }],
      items: [{ name: 'piece' }],
    });

    const previewed = await api.read('object', 'piece', change);
    expect(previewed.fields).toMatchObject({ by: lookup('part'), total: formula('record.net * record.by.factor') });
    await api.save('object', { ...previewed, label: 'Piece' }, change);
    ok(await api.post('/changes/double/merge', {}));
    expect([await api.read('object', 'piece'), ok(await api.get('/changes/double')).items]).toMatchObject([
      { ...previewed, label: 'Piece' },
      [{ name: 'piece' }],
    ]);
  });

  it('is not merged onto a field that has replaced the one it was written for, until it is saved again', async () => {
    await api.save('object', plain('fee', { old: number, fresh: number }));
    const change = await openChange(api, 'twice');
    await api.save('object', plain('fee', { old: number, fresh: number, twice: formula('record.old * 2') }), change);
    await api.save('object', plain('fee', { fresh: number }), '?force=true');
    await renameField(api, 'fee', 'fresh', 'old');
    expect(rules(await api.post('/changes/twice/merge', {}))).toEqual(['name-replaced']);
    await api.save('object', plain('fee', { old: number, twice: formula('record.old * 2') }), change);
    ok(await api.post('/changes/twice/merge', {}));
  });

  it('keeps each resolution with its field through a swap', async () => {
    const labelled = (a, b) => plain('pair', { a: { ...text, label: a }, b: { ...text, label: b } });
    await api.save('object', labelled('A', 'B'));
    await api.save('object', labelled('Taken', 'Refused'), await openChange(api, 'labels'));
    await api.save('object', labelled('Live', 'Live'));
    for (const [field, take] of [
      ['a', 'change'],
      ['b', 'live'],
    ])
      ok(
        await api.post('/changes/labels/resolve', {
          type: 'object',
          name: 'pair',
          path: `fields.${field}.label`,
          take,
        }),
      );
    for (const [field, to] of [
      ['a', 'c'],
      ['b', 'a'],
      ['c', 'b'],
    ])
      await renameField(api, 'pair', field, to);
    ok(await api.post('/changes/labels/merge', {}));
    expect(await api.read('object', 'pair')).toEqual(labelled('Live', 'Taken'));
  });

  it('keeps its own rename when the object is renamed, and merges options by their values', async () => {
    await api.save('object', plain('lead', { stage: choice('new'), note: text }));
    await create(api, 'lead', { note: 'kept' });
    const change = await openChange(api, 'stages');
    await renameField(api, 'lead', 'note', 'remark', change);
    await api.save('object', plain('lead', { stage: choice('new', 'won'), remark: text }), change);
    await api.save('object', plain('lead', { stage: choice('cold', 'new'), note: text }));
    ok(await api.post('/meta/object/lead/rename', { to: 'prospect' }));
    ok(await api.post('/changes/stages/merge', {}));
    expect([(await api.read('object', 'prospect')).fields.stage, await rows(api, 'prospect')]).toMatchObject([
      choice('cold', 'new', 'won'),
      [{ remark: 'kept' }],
    ]);
  });
});

describe('a draft whose item has moved on', () => {
  it('says so, and is brought up to date once its conflicts are settled', async () => {
    await api.save('page', page('home'));
    await api.save('page', page('home', { label: 'Drafted', icon: 'star' }), '?mode=draft');
    await api.save('page', page('home', { label: 'Live', description: 'New' }));
    expect(
      rules(await api.trySave('page', page('home', { label: 'Drafted', icon: 'moon' }), '?mode=draft&dryRun=true')),
    ).toEqual(['draft-stale']);

    const refresh = (body, query = '') => api.post(`/meta/page/home/refresh${query}`, body);
    expect(ok(await refresh({}, '?dryRun=true')).conflicts).toEqual([
      { path: 'label', base: 'home', draft: 'Drafted', live: 'Live' },
    ]);
    expect([outcome(await refresh({})), outcome(await refresh({ take: { label: 'mine' } }))]).toEqual([
      '409 METADATA_CONFLICT',
      '400 INVALID_REQUEST',
    ]);
    ok(await refresh({ take: { label: 'draft' } }));
    expect(ok(await refresh({})).wasStale).toBe(false);
    await api.restart();
    ok(await api.post('/meta/page/home/publish', {}));
    expect(await api.read('page', 'home')).toEqual(
      page('home', { label: 'Drafted', icon: 'star', description: 'New' }),
    );
  });

  it('is carried along by renames, with its author, and stays with its own item', async () => {
    const author = await api.withRoles('drafter', ['author']);
    await api.save('object', object('order'));
    await author.save('object', object('order', { label: 'Order' }), '?mode=draft');
    await author.save('dataset', dataset('orders', 'order'), '?mode=draft');
    const { changes, advisories } = await renameField(api, 'order', 'amount', 'net');
    expect([changes.length, advisories]).toEqual([1, undefined]);
    ok(await api.post('/meta/object/order/rename', { to: 'purchase' }));
    await api.save('object', object('order'));
    await api.restart();

    expect(ok(await api.get('/meta/dataset/orders?state=draft'))).toMatchObject({
      draftedBy: 'drafter',
      item: { object: 'purchase', measures: [{ field: 'net' }] },
    });
    expect(outcome(await api.get('/meta/object/order?state=draft'))).toBe('404 NO_DRAFT');
    for (const item of ['object/purchase', 'dataset/orders']) ok(await api.post(`/meta/${item}/publish`, {}));
    expect(await api.read('object', 'purchase')).toMatchObject({ label: 'Order', fields: { net: number } });
  });

  it('is merged across a rename that came after it fell behind', async () => {
    await api.save('object', plain('bolt', { price: number }));
    await api.save('object', plain('bolt', { price: { ...number, label: 'Price' } }), '?mode=draft');
    await api.save('object', plain('bolt', { price: { ...number, min: 0 } }));
    await renameField(api, 'bolt', 'price', 'net');
    ok(await api.post('/meta/object/bolt/rename', { to: 'screw' }));
    expect(ok(await api.post('/meta/object/screw/refresh', {})).item).toEqual(
      plain('screw', { net: { ...number, label: 'Price', min: 0 } }),
    );
  });

  it('is not published onto a newcomer after a rename in code', async () => {
    const coded = (fields) => ({ definitions: { objects: [plain('nut', { title: text, ...fields })] } });
    const node = await sandbox.start(coded({ amount: number }));
    await node.save('dataset', dataset('nuts', 'nut'), '?mode=draft');
    await node.restart(coded({ net: { ...number, renamedFrom: 'amount' }, amount: number }));
    expect(rules(await node.post('/meta/dataset/nuts/publish', {}))).toEqual(['draft-stale']);
    expect(ok(await node.post('/meta/dataset/nuts/refresh', {})).item.measures).toMatchObject([{ field: 'net' }]);
    ok(await node.post('/meta/dataset/nuts/publish', {}));
  });
});

describe('going back', () => {
  it('gives what an old body refers to the names that it has now', async () => {
    await api.save('object', divided('sale'));
    await api.save('dataset', dataset('sales', 'sale'));
    const north = api.inOrganization('north');
    await north.save('object_extension', extension('sale', { tier: text, twice: formula('record.amount * 2') }));
    await create(north, 'sale', { amount: 4, tier: 'gold' });
    await north.save('object_extension', extension('sale', {}), '?force=true');
    await renameField(api, 'sale', 'amount', 'net');
    ok(await api.post('/meta/object/sale/rename', { to: 'booking' }));
    await api.save('object', divided('booking', { net: number }));

    ok(await api.post('/meta/dataset/sales/rollback', { toVersion: 1 }));
    ok(await north.post('/meta/object_extension/sale/rollback', { toVersion: 1 }));
    expect([await api.read('dataset', 'sales'), await rows(north, 'booking')]).toMatchObject([
      { object: 'booking', measures: [{ field: 'net' }] },
      [{ tier: 'gold', twice: 8 }],
    ]);
  });

  it('undoes a manifest and a deletion of a package, unless a later commit has changed it', async () => {
    ok(await api.post('/apply', { manifest: manifest('kit'), pages: [page('kit_page')] }));
    const upgrade = ok(
      await api.post('/apply', {
        manifest: manifest('kit', { version: '2.0.0' }),
        pages: [page('kit_page', { label: 'Two' })],
      }),
    );
    const state = async () => ok(await api.get('/packages/kit')).data;
    ok(await api.post(`/log/${upgrade.seq}/revert`, {}));
    expect((await state()).manifest.version).toBe('1.0.0');

    const patch = ok(await api.patch('/packages/kit', { version: '1.1.0' })).data;
    ok(await api.patch('/packages/kit', { version: '1.2.0' }));
    expect(rules(await api.post(`/log/${patch.seq}/revert`, {}))).toEqual(['changed-since']);

    ok(await api.patch('/packages/kit/disable'));
    ok(await api.delete('/packages/kit'));
    ok(await api.post(`/log/${(await api.head()).seq}/revert`, {}));
    expect(await state()).toMatchObject({ enabled: false, manifest: { version: '1.2.0' } });
    ok(await api.patch('/packages/kit/enable'));
    expect(await api.names('page', '?package=kit')).toEqual(['kit_page']);
  });

  it('says what a revert leaves', async () => {
    ok(await api.post('/datasources', { ...datasource('vault'), secret: 'first' }));
    ok(await api.patch('/datasources/vault', { label: 'Vault', secret: 'second' }));
    const leaves = async () => (await api.post(`/log/${(await api.head()).seq}/revert`, {})).text;
    expect(await leaves()).toContain('keeps its present secret');
    ok(await api.put('/policy', { refuse: ['key-unknown'] }));
    expect(await leaves()).toContain('The policy stays');
  });
});
