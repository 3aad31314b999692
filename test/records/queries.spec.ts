import { choice, dashboard, dataset, formula, lookup, page, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';
import { create, number, ofTenants, plain, renameField, rules } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const sum = (object, field, filter?) => ({
  type: 'summary',
  summaryOperations: { object, field, function: 'sum', filter },
});

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`queries on ${store}`, () => {
    let api: Server;
    const define = async (...objects) => ok(await api.post('/apply?force=true', { objects }));
    const fill = async (name, records, client = api) => ok(await client.post(`/data/${name}/createMany`, records));
    const query = (name, body, client = api) => client.post(`/data/${name}/query`, body);
    const ids = async (name, body, client = api) => ok(await query(name, body, client)).records.map(({ id }) => id);

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('work out placeholders, refuse unknown ones, and match a literal', async () => {
      await define(plain('visit', { title: text, at: { type: 'datetime' } }));
      const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
      await fill('visit', [
        { id: 'a', at: inDays(-400), title: '{today}' },
        { id: 'b', at: inDays(0), owner_id: 'other' },
        { id: 'c', at: inDays(400) },
      ]);
      const found = (where) => ids('visit', { where });
      expect(await found({ at: { $between: ['{yesterday}', '${2_days_from_now}'] } })).toEqual(['b']);
      expect(await found({ at: { $lt: '{1_year_ago}' } })).toEqual(['a']);
      expect(await found({ owner_id: '{current_user_id}' })).toEqual(['a', 'c']);
      expect(await found({ organization_id: '{current_org_id}' })).toEqual([]);
      expect(await found({ title: { $in: [{ $literal: '{today}' }] } })).toEqual(['a']);
      expect((await query('visit', { where: { title: '{todya}' } })).body).toMatchObject({
        code: 'INVALID_FILTER',
        message: expect.stringMatching(/today/),
      });
      expect(outcome(await api.get('/data/visit?timezone=Mars/Olympus'))).toBe('400 INVALID_REQUEST');
    });

    it("take a view's and a builder's operators, patterns, and other fields", async () => {
      await define(plain('word', { title: text, low: number, high: number }));
      await fill('word', [
        { id: 'a', title: 'İzmir 50%', low: 1, high: 2 },
        { id: 'b', title: '', low: 3, high: 2 },
        { id: 'c' },
      ]);
      const found = (where) => ids('word', { where });
      expect(await found([{ field: 'title', operator: 'is_empty' }])).toEqual(['b', 'c']);
      expect(await found(['title', 'is_not_null', null])).toEqual(['a', 'b']);
      expect(await found({ title: { $exists: false } })).toEqual(['c']);
      expect(await found(['title', 'like', '_zmir%\\%'])).toEqual(['a']);
      expect(await found(['title', 'like', '%ZMIR%'])).toEqual([]);
      expect(await found(['title', 'ilike', 'izmir%'])).toEqual(['a']);
      expect(await found(['low', 'between', [2, 3]])).toEqual(['b']);
      expect(await found({ low: { $gt: { $field: 'high' } } })).toEqual(['b']);
    });

    it('search the listed fields, or else the marked ones, or else all texts', async () => {
      const fields = {
        name: text,
        note: { type: 'textarea' },
        pin: { type: 'secret' },
        stage: { type: 'select', options: [{ value: 'w', label: 'Closed won' }] },
        boss: lookup('lead'),
      };
      await define(plain('lead', fields));
      await fill('lead', [
        { id: 'a', name: 'Straße AG', note: 'ΟΔΟΣ', pin: 'hidden', stage: 'w' },
        { id: 'b', name: 'Other', note: 'strasse', boss: 'a' },
      ]);
      const found = (search) => ids('lead', { search });
      expect([await found('STRASSE'), await found('οδος ag'), await found('hidden'), await found('%')]).toEqual([
        ['a', 'b'],
        ['a'],
        [],
        [],
      ]);
      expect(await found({ query: 'strasse', fields: ['note'] })).toEqual(['b']);
      expect(outcome(await api.get('/data/lead?search=h&searchFields=pin'))).toBe('400 INVALID_FILTER');
      await define(plain('lead', { ...fields, name: { ...text, searchable: true } }));
      expect(await found('strasse')).toEqual(['a']);
      await define(plain('lead', fields, { searchableFields: ['stage', 'boss'] }));
      expect([await found('won'), await found('strasse')]).toEqual([['a'], ['b']]);
    });

    it('expand lookups, through a rename, and take the result back', async () => {
      await define(
        plain('town', { name: text, loud: formula('upper(record.name)') }),
        plain('shop', { town: lookup('town'), name: text }),
        plain('sale', { shop: lookup('shop'), towns: { ...lookup('town'), multiple: true }, seller: { type: 'user' } }),
      );
      await fill('town', [{ id: 't', name: 'Bern' }]);
      await fill('shop', [{ id: 's', town: 't', name: 'Corner' }]);
      await fill('sale', [{ id: 'x', shop: 's', towns: ['t'] }, { id: 'y' }]);
      await renameField(api, 'shop', 'town', 'place');
      const { records } = ok(await api.get('/data/sale?expand=shop.place,towns'));
      expect(records).toMatchObject([
        { shop: { place: { loud: 'BERN' } }, towns: [{ name: 'Bern' }] },
        { shop: null, towns: null },
      ]);
      expect(ok(await api.patch('/data/sale/x', records[0])).record).toMatchObject({ shop: 's', towns: ['t'] });
      const narrow = ok(await query('sale', { fields: ['id'], expand: { shop: { fields: ['name'] } }, limit: 1 }));
      expect(narrow).toMatchObject({ total: 2, hasMore: true });
      expect(narrow.records).toEqual([{ id: 'x', shop: { id: 's', name: 'Corner' } }]);
      expect(await ids('sale', { where: { 'shop.place.name': 'Bern' } })).toEqual(['x']);
      const reasonFor = async (body) => (await query('sale', body)).body.message;
      expect(await reasonFor({ expand: ['seller'] })).toMatch(/host platform/);
      expect(await reasonFor({ where: { 'towns.name': 'Bern' } })).toMatch(/several records/);
      expect(await reasonFor({ orderBy: ['shop.place.loud'] })).toMatch(/"loud" exactly: it uses upper\(\)/);
    });

    it('expand into another datasource, where a path cannot go', async () => {
      await api.save('datasource', { name: 'far', driver: 'memory', config: {} });
      await define(plain('remote', { name: text }, { datasource: 'far' }), plain('near', { remote: lookup('remote') }));
      await fill('remote', [{ id: 'r', name: 'Far' }]);
      await fill('near', [{ id: 'n', remote: 'r' }]);
      expect(ok(await api.get('/data/near/n?expand=remote')).record.remote.name).toBe('Far');
      expect((await api.get('/data/near?remote.name=Far')).body.message).toMatch(/another datasource/);
    });

    it('show nothing through a lookup that the caller could not read by itself', async () => {
      await define(
        plain('closed', { name: text }),
        plain('unoffered', { name: text }, { tenancy: { enabled: false }, enable: { apiEnabled: false } }),
        ofTenants('client', { name: text, owed: sum('bill', 'amount') }),
        ofTenants('bill', {
          client: lookup('client'),
          amount: number,
          closed: lookup('closed'),
          unoffered: lookup('unoffered'),
        }),
      );
      const [north, south] = ['north', 'south'].map((id) => api.inOrganization(id));
      await create(south, 'client', { id: 'theirs', name: 'Secret' });
      // A row that had no owner may name anyone's record, and then be given to an organization.
      await define(plain('bill', (await api.read('object', 'bill')).fields));
      await create(api, 'bill', { id: 'b', client: 'theirs', amount: 5, organization_id: 'north' });
      await define(ofTenants('bill', (await api.read('object', 'bill')).fields));
      expect(ok(await north.get('/data/bill/b?expand=client')).record.client).toBe('theirs');
      expect(await ids('bill', { where: { 'client.name': 'Secret' } }, north)).toEqual([]);
      expect(await ids('client', { where: { owed: 5 } }, south)).toEqual([]);
      expect(await ids('client', { where: { owed: 5 } })).toEqual(['theirs']);
      expect(await ids('bill', { search: 'x', searchFields: ['closed', 'unoffered'] }, north)).toEqual([]);
      for (const asked of ['expand=NAME', 'NAME.name=x', 'sort=NAME.name', 'search=x&searchFields=NAME.name']) {
        expect(outcome(await north.get(`/data/bill?${asked.replace('NAME', 'closed')}`))).toBe('403 FORBIDDEN');
        expect(outcome(await api.get(`/data/bill?${asked.replace('NAME', 'unoffered')}`))).toBe(
          '404 OBJECT_API_DISABLED',
        );
      }
    });

    it('refuse what would be a huge statement, and sort by a constant', async () => {
      const count = (filter?) => ({
        type: 'summary',
        summaryOperations: { object: 'tree', field: 'id', function: 'count', filter },
      });
      const tenOf = (name) => ({ $or: Array.from({ length: 10 }, (_, n) => ({ [name]: n })) });
      const fields = { up: lookup('tree'), s0: count(), s1: count(tenOf('s0')), always: formula('true') };
      const deep = plain('tree', { ...fields, s2: count(tenOf('s1')), s3: count(tenOf('s2')) });
      expect((await api.trySave('object', deep)).body.message).toMatch(/too large/);
      await define(plain('tree', fields));
      expect((await query('tree', { where: { $or: Array(10).fill(tenOf('s1')) } })).body.message).toMatch(/too large/);
      expect(outcome(await query('tree', { search: 'a'.repeat(1001) }))).toBe('400 INVALID_FILTER');
      expect(await ids('tree', { where: { s1: 0 }, orderBy: ['always'] })).toEqual([]);
    });

    it("add an organization's searchable field to those of the environment", async () => {
      await define(ofTenants('memo', { title: text }));
      const north = api.inOrganization('north');
      await north.save('object_extension', {
        name: 'memo',
        extend: 'memo',
        fields: { tag: { ...text, searchable: true } },
      });
      await create(north, 'memo', { id: 'm', title: 'Alder', tag: 'Birch' });
      expect(await ids('memo', { search: 'alder birch' }, north)).toEqual(['m']);
    });

    it('keep a number as it was sent or refuse it, and lose no cent of a long sum', async () => {
      const amounts = (more = {}) => plain('entry', { book: lookup('book'), amount: { type: 'currency', ...more } });
      await define(plain('book', { total: sum('entry', 'amount'), third: formula('record.total / 3') }), amounts());
      await fill('book', [{ id: 'b' }]);
      await fill('entry', [
        { id: 'old', amount: 1.005 },
        { book: 'b', amount: 90_071_992_547_409 },
        { book: 'b', amount: 0.93 },
      ]);
      expect(ok(await api.get('/data/book/b')).record).toMatchObject({
        total: '90071992547409.93',
        third: 30_023_997_515_803.31,
      });
      const codeFor = async (amount) => (await api.post('/data/entry', `{"amount": ${amount}}`)).body.fields?.[0].code;
      expect([await codeFor('90071992547409.93'), await codeFor('0.10000000000000001')]).toEqual([
        'inexact',
        'inexact',
      ]);
      await define(amounts({ scale: 2, precision: 5 }));
      expect([await codeFor('10.129'), await codeFor('1000'), await codeFor('123.450')]).toEqual([
        'max_scale',
        'max_precision',
        undefined,
      ]);
      expect(ok(await api.patch('/data/entry/old', { amount: 1.005, book: 'b' })).record.amount).toBe(1.005);
    });
  });
}

it('refuses an unknown placeholder in the filters that it runs, and in no others', async () => {
  const api = await sandbox.start();
  await api.save('object', plain('deal', { title: text, amount: number, stage: choice('won') }));
  await api.save('dataset', dataset('deals', 'deal'));
  const filter = { title: '{todya}' };
  const widgets = [{ ...dashboard('board', 'deals').widgets[0], filter }];
  const view = {
    name: 'deal.mine',
    object: 'deal',
    viewKind: 'list',
    config: { columns: ['title'], filter: [{ field: 'title', operator: 'equals', value: '{me}' }] },
  };
  for (const [type, body] of [
    ['dataset', dataset('deals', 'deal', { filter })],
    ['dashboard', { ...dashboard('board', 'deals'), widgets }],
    ['view', view],
  ])
    expect(rules(await api.trySave(type, body))).toEqual(['placeholder-unknown']);
  const components = [{ type: 'object-chart', properties: { dataset: 'deals', runtimeFilter: filter } }];
  expect(rules(await api.trySave('page', page('home', { regions: [{ name: 'main', components }] })))).toEqual([]);
});
