import { extension, lookup, page, shared, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { create, ofTenants, openChange, plain, rows } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`what leaves, on ${store}`, () => {
    let api;
    const rollback = async (client, item) => ok(await client.post(`/meta/${item}/rollback`, { toVersion: 1 }));

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
    });

    it('is not named by a lookup that comes back, though its id is used again', async () => {
      const north = api.inOrganization('north');
      const many = { ...lookup('crew'), multiple: true };
      ok(await api.post('/datasources', { name: 'far', driver: 'sqlite', config: {} }));
      await api.save('object', shared('crew'));
      await api.save('object', ofTenants('task', { one: lookup('crew'), many }));
      await api.save('object', plain('shift', { one: lookup('crew') }, { datasource: 'far' }));
      await north.save('object_extension', extension('task', { own: lookup('crew'), owns: many }));
      for (const id of ['day', 'night']) await create(api, 'crew', { id });
      await create(north, 'task', { one: 'night', many: ['day', 'night'], own: 'night', owns: ['day', 'night'] });
      await create(api, 'shift', { one: 'night' });

      await api.save('object', ofTenants('task', { title: text }), '?force=true');
      ok(await api.delete('/meta/object/shift'));
      ok(await north.delete('/meta/object_extension/task'));
      ok(await api.delete('/data/crew/night'));
      await create(api, 'crew', { id: 'night' });
      for (const item of ['object/task', 'object/shift']) await rollback(api, item);
      await rollback(north, 'object_extension/task');
      expect([await rows(north, 'task'), await rows(api, 'shift')]).toMatchObject([
        [{ one: null, many: ['day'], own: null, owns: ['day'] }],
        [{ one: null }],
      ]);
    });

    it('is not named from another datasource by an extension, or by a lookup that has had other targets', async () => {
      const north = api.inOrganization('north');
      ok(await api.post('/datasources', { name: 'apart', driver: 'sqlite', config: {} }));
      for (const name of ['old_buyer', 'buyer']) await api.save('object', { ...shared(name), datasource: 'apart' });
      for (const target of ['old_buyer', 'buyer'])
        await api.save('object', ofTenants('sale', { moved: lookup(target) }), '?force=true');
      await api.save('object_extension', extension('sale', { added: lookup('buyer') }));
      await north.save('object_extension', { ...extension('sale', { own: lookup('buyer') }), name: 'ours' });
      await create(api, 'buyer', { id: 'b1' });
      await create(north, 'sale', { moved: 'b1', added: 'b1', own: 'b1' });

      ok(await north.delete('/meta/object_extension/ours'));
      ok(await api.delete('/meta/object_extension/sale'));
      await api.save('object', ofTenants('sale', { title: text }), '?force=true');
      ok(await api.delete('/data/buyer/b1'));
      await create(api, 'buyer', { id: 'b1' });
      ok(await api.post('/meta/object/sale/rollback?force=true', { toVersion: 2 }));
      await rollback(api, 'object_extension/sale');
      await rollback(north, 'object_extension/ours');
      expect(await rows(north, 'sale')).toMatchObject([{ moved: null, added: null, own: null }]);
    });

    it('names the deleted datasources in which rows of a removed organization may stay', async () => {
      const own = await sandbox.start({ env: await env() });
      ok(await own.post('/datasources', { name: 'shelf', driver: 'sqlite', config: {} }));
      await own.save('object', { ...ofTenants('box', { title: text }), datasource: 'shelf' });
      await create(own.inOrganization('north'), 'box', {});
      for (const item of ['object/box', 'datasource/shelf']) ok(await own.delete(`/meta/${item}`));
      expect(ok(await own.delete('/organizations/north?force=true')).deletedDatasources).toEqual(['shelf']);
      await rollback(own, 'datasource/shelf');
      const again = ok(await own.delete('/organizations/north?force=true'));
      expect([again.removed.records, again.deletedDatasources]).toEqual([1, undefined]);
    });

    it("takes all that is an organization's, also what is hidden, and nothing of another's", async () => {
      const tenant = (id) => api.withRoles(id, ['admin'], { organizationId: id });
      const [east, west] = [await tenant('east'), await tenant('west')];
      for (const name of ['deal', 'gone'])
        await api.save('object', ofTenants(name, { number: { type: 'autonumber' } }));
      await api.save('object', plain('pick', { deal: lookup('deal') }));
      for (const client of [east, west]) {
        await client.save(
          'object',
          plain('visit', { note: text }, { label: client === east ? 'Marker of east' : 'Visit' }),
        );
        await client.save(
          'page',
          page('ours', { label: `Marker of ${client === east ? 'east' : 'west'}` }),
          '?mode=draft',
        );
        await client.save(
          'page',
          page('idea', { label: client === east ? 'Marker of east' : 'Other' }),
          await openChange(client, 'ideas'),
        );
        for (const name of ['deal', 'gone', 'visit']) await create(client, name, {});
      }
      await create(api, 'pick', { deal: (await rows(east, 'deal'))[0].id });
      await create(api.inOrganization('rows-only'), 'deal', {});
      ok(await api.delete('/meta/object/gone'));

      const owned = { items: 1, drafts: 1, changes: 1, tokens: 1, records: 3 };
      expect(ok(await api.get('/organizations?limit=1'))).toEqual({
        organizations: [{ id: 'east', ...owned, findings: {} }],
        total: 4,
      });
      const refused = [
        await west.get('/organizations'),
        await east.delete('/organizations/east?force=true'),
        await api.delete('/organizations/east'),
      ];
      expect(refused.map(outcome)).toEqual(['403 FORBIDDEN', '403 FORBIDDEN', '409 RESOURCE_CONFLICT']);
      expect(ok(await api.delete('/organizations/east?dryRun=true')).removed).toEqual(owned);

      expect(ok(await api.delete('/organizations/east?force=true')).removed).toEqual(owned);
      expect(ok(await api.delete('/organizations/east?force=true&erase=true'))).toMatchObject({
        removed: { items: 0, records: 0 },
        erased: 3,
        kept: [],
      });
      expect([outcome(await east.get('/me')), (await api.get('/log/export')).text.includes('Marker of east')]).toEqual([
        '401 UNAUTHENTICATED',
        false,
      ]);
      expect(ok(await api.get('/organizations')).organizations).toMatchObject([
        { id: 'north' },
        { id: 'rows-only', records: 1 },
        { id: 'west', ...owned },
      ]);

      const again = api.inOrganization('east');
      await again.save('object', plain('visit', { note: text }));
      expect([await rows(again, 'visit'), await rows(api, 'pick'), await create(again, 'deal', {})]).toMatchObject([
        [],
        [{ deal: null }],
        { number: '1' },
      ]);
    });
  });
}
