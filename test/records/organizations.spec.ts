import {
  choice,
  divided,
  extension,
  formula,
  lookup,
  object,
  script,
  shared,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import type { Server } from '../support/server';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const number = { type: 'number' };
const create = async (api, name, record = {}) => ok(await api.post(`/data/${name}`, record)).record;
const query = async (api, name, body = {}) => ok(await api.post(`/data/${name}/query`, body)).records;
const extend = (api, name, fields, more = {}) =>
  api.save('object_extension', extension(name, fields, more), '?force=true');
const flawsOf = ({ body }) => body.fields.map(({ field, code }) => `${field} ${code}`);

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`organizations' records on ${store}`, () => {
    let api: Server;
    let north, south;
    const define = (body) => api.save('object', body, '?force=true');
    async function restart() {
      await api.restart();
      north.url = south.url = api.url;
    }

    beforeAll(async () => {
      api = await sandbox.start({
        env: await env(),
      });
      const bound = (id) => api.withRoles(id, ['publisher', 'data-writer'], { organizationId: id });
      [north, south] = [await bound('north'), await bound('south')];
    });

    it.each([
      ['text', text, ['B', 'a', 'é']],
      ['number', number, [-1.5, 9, 10]],
      ['boolean', { type: 'boolean' }, [false, true]],
      ['date', { type: 'date' }, ['1999-12-31', '2026-01-02']],
      ['datetime', { type: 'datetime' }, ['2026-01-01T09:00:00.000Z', '2026-01-01T10:00:00.123Z']],
      ['time', { type: 'time' }, ['09:00:00', '10:30:00']],
      ['select', choice('high', 'low'), ['high', 'low']],
    ])("an organization's %s field reads, filters and sorts as a column does", async (kind, field, values) => {
      const name = `with_${kind}`;
      await define(divided(name, { column: field }));
      await extend(north, name, { own: field });
      await extend(south, name, { own: { type: 'json' } });
      await create(south, name, { own: { other: 'kind' } });
      for (const value of [...values.toReversed(), null]) await create(north, name, { column: value, own: value });
      const asked = async (key) => {
        const read = async (body) => (await query(north, name, body)).map((record) => record[key]);
        return [
          await read({ orderBy: [{ field: key, order: 'asc' }] }),
          await read({ where: { [key]: values[1] } }),
          await read({ where: { [key]: { $in: [values[0]] } } }),
          await read({ where: { [key]: { $ne: values[0] } } }),
          await read({ where: { [key]: null } }),
          kind === 'boolean' || (await read({ where: { [key]: { $gt: values[0] } } })),
        ];
      };
      const [own, column] = [await asked('own'), await asked('column')];
      expect(own).toEqual(column);
      expect(own.slice(1, 3).map(({ length }) => length)).toEqual([1, 1]);
    });

    it('keeps lists, JSON, secrets and defaults in its fields, and changes one without the others', async () => {
      await define(divided('note'));
      await extend(north, 'note', {
        tags: { ...choice('a', 'b'), multiple: true },
        extra: { type: 'json' },
        key: { type: 'secret' },
        level: { ...number, defaultValue: 3 },
        twice: formula('record.level * 2'),
      });
      const { id } = await create(north, 'note', { tags: ['b'], extra: { "it's": [1, null, '"'] }, key: 'hush' });
      ok(await north.patch(`/data/note/${id}`, { level: 4, title: 'T' }));
      await restart();
      expect(await query(north, 'note')).toMatchObject([
        { tags: ['b'], extra: { "it's": [1, null, '"'] }, key: '••••••••', level: 4, twice: 8 },
      ]);
      expect(ok(await north.patch(`/data/note/${id}`, { extra: null })).record).toMatchObject({
        extra: null,
        level: 4,
      });
      expect(Object.keys((await query(api, 'note'))[0])).not.toContain('level');
    });

    it('counts, numbers and checks uniqueness within the organization', async () => {
      const lines = { type: 'summary', summaryOperations: { object: 'line', field: 'id', function: 'count' } };
      ok(
        await api.post('/apply', {
          objects: [
            divided('deal', {
              code: { ...text, unique: true },
              slug: { ...text, unique: 'global' },
              serial: { type: 'autonumber' },
            }),
            divided('line', { product: lookup('product') }),
            shared('product', { lines }),
          ],
        }),
      );
      await extend(north, 'deal', { ref: { ...text, unique: true } });
      await create(api, 'product', { id: 'p' });
      for (const tenant of [north, south])
        expect(await create(tenant, 'deal', { code: 'A' })).toMatchObject({ serial: '1' });
      await create(north, 'deal', { slug: 's', ref: 'r' });
      for (const [tenant, record] of [
        [north, { code: 'A' }],
        [north, { ref: 'r' }],
        [south, { slug: 's' }],
      ])
        expect(outcome(await tenant.post('/data/deal', record))).toBe('409 UNIQUE_VIOLATION');
      for (const tenant of [north, north, south]) await create(tenant, 'line', { product: 'p' });
      const counts = [north, south, api].map(async (caller) => (await query(caller, 'product'))[0].lines);
      expect(await Promise.all(counts)).toEqual([2, 1, 3]);
    });

    it('lets only the environment see and assign the rows of no organization', async () => {
      await define(object('task'));
      const { id } = await create(api, 'task');
      expect(outcome(await north.get('/data/task'))).toBe('403 FORBIDDEN');
      await define(divided('task'));
      expect([await query(north, 'task'), outcome(await north.get(`/data/task/${id}`))]).toEqual([
        [],
        '404 RECORD_NOT_FOUND',
      ]);
      expect(flawsOf(await api.post('/data/task', {}))).toEqual(['organization_id required']);
      ok(await api.patch(`/data/task/${id}`, { organization_id: 'north' }));
      for (const [caller, organization_id] of [
        [api, 'south'],
        [north, 'south'],
        [north, null],
      ])
        expect(flawsOf(await caller.patch(`/data/task/${id}`, { organization_id }))).toEqual([
          'organization_id readonly',
        ]);
      ok(await api.post('/data/task/createMany', [{ organization_id: 'south' }, { organization_id: 'north' }]));
      const totals = [north, south, api, api.inOrganization('south')].map(
        async (one) => ok(await one.get('/data/task')).total,
      );
      expect(await Promise.all(totals)).toEqual([2, 1, 3, 1]);
    });

    it('gives no number again that an assigned row has', async () => {
      const fields = { serial: { type: 'autonumber' } };
      await define({ name: 'bill', fields });
      const { id } = await create(api, 'bill');
      await define({ name: 'bill', fields, tenancy: { enabled: true } });
      ok(await api.patch(`/data/bill/${id}`, { organization_id: 'north' }));
      expect([(await create(north, 'bill')).serial, (await create(south, 'bill')).serial]).toEqual(['2', '1']);
    });

    it("runs an organization's validations for its own writes only", async () => {
      await define(divided('offer'));
      await extend(north, 'offer', { cap: number }, { validations: [script('record.amount > record.cap')] });
      expect(outcome(await north.post('/data/offer', { amount: 5, cap: 4 }))).toBe('400 VALIDATION_FAILED');
      await create(south, 'offer', { amount: 5 });
    });

    it("deletes a shared record whatever organizations' lookups say, and leaves none dangling", async () => {
      await define(shared('country'));
      await define(divided('office'));
      await create(api, 'country', { id: 'fr' });
      await extend(north, 'office', { country: { ...lookup('country'), required: true, deleteBehavior: 'restrict' } });
      await south.save('object', {
        name: 'trip',
        fields: { country: { type: 'master_detail', reference: 'country' } },
      });
      await create(north, 'office', { country: 'fr' });
      await create(south, 'trip', { country: 'fr' });
      expect(outcome(await north.delete('/data/country/fr'))).toBe('403 FORBIDDEN');
      ok(await api.delete('/data/country/fr'));
      expect([await query(north, 'office'), await query(south, 'trip')]).toMatchObject([[{ country: null }], []]);
    });

    it("restricts and cascades by an organization's own lookups among its own records", async () => {
      await define(divided('client'));
      const held = (deleteBehavior) => ({
        name: deleteBehavior,
        fields: { client: { ...lookup('client'), deleteBehavior } },
      });
      const { id } = await create(north, 'client');
      for (const name of ['restrict', 'cascade']) await north.save('object', held(name));
      const [holder] = [
        await create(north, 'restrict', { client: id }),
        await create(north, 'cascade', { client: id }),
      ];
      expect(outcome(await north.delete(`/data/client/${id}`))).toBe('409 DELETE_RESTRICTED');
      ok(await north.delete(`/data/restrict/${holder.id}`));
      ok(await north.delete(`/data/client/${id}`));
      expect(await query(north, 'cascade')).toEqual([]);
    });

    it('moves a field aside with its values when the environment takes its name', async () => {
      await define(divided('lead'));
      await extend(north, 'lead', { tier: text });
      const { id } = await create(north, 'lead', { tier: 'ours' });
      await api.save('object', divided('lead', { tier: text }), '?organizations=merge');
      expect(await query(north, 'lead')).toMatchObject([{ tier: null }]);
      ok(await north.patch(`/data/lead/${id}`, { tier: 'theirs' }));
      ok(await api.post('/meta/object/lead/rename', { to: 'prospect' }));
      await restart();
      expect(await query(north, 'prospect')).toMatchObject([{ tier: 'theirs', our_tier: 'ours' }]);
    });

    it("gives the environment's extension real columns, for every organization", async () => {
      await define(divided('order'));
      await extend(api, 'order', { region: text });
      await create(south, 'order', { region: 'EU' });
      ok(await api.post('/meta/object_extension/order/rename', { field: 'region', to: 'zone' }));
      expect(await query(api, 'order', { where: { zone: 'EU' } })).toMatchObject([{ organization_id: 'south' }]);
    });

    it("counts only an organization's own records in its dry run", async () => {
      await define(divided('quote'));
      for (const tenant of [north, south]) await extend(tenant, 'quote', { tier: text });
      for (const tenant of [north, south, south]) await create(tenant, 'quote', { tier: 'gold' });
      const { advisories } = await north.save('object_extension', extension('quote', {}), '?force=true&dryRun=true');
      expect(advisories).toContainEqual(expect.objectContaining({ rule: 'records-affected', count: 1 }));
    });
  });
}
