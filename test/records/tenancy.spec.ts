import { join } from 'node:path';
import Database from 'better-sqlite3';
import {
  divided,
  externalDatasource,
  formula,
  lookup,
  object,
  shared,
  text,
} from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const create = async (api, name, record = {}) => ok(await api.post(`/data/${name}`, record)).record;
const titles = async (api, name) => ok(await api.get(`/data/${name}?sort=title`)).records.map(({ title }) => title);
const unstated = (name, fields = {}) => ({ name, fields: { title: text, ...fields } });
const onDelete = (reference, deleteBehavior) => ({ ...lookup(reference), deleteBehavior });
const countOf = (child) => ({ type: 'summary', summaryOperations: { object: child, field: 'id', function: 'count' } });

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`with no settings, on ${store}`, () => {
    let api, north, south;
    /** The two ways to act in the organization `south`. */
    let southerners;
    const define = async (...objects) => ok(await api.post('/apply?force=true', { objects }));

    beforeAll(async () => {
      api = await sandbox.start({ env: await env() });
      const bound = (id) => api.withRoles(id, ['publisher', 'data-writer'], { organizationId: id });
      [north, south] = [await bound('north'), await bound('south')];
      southerners = [south, api.inOrganization('south')];
    });

    it('closes an object that says nothing of tenancy to every request in an organization', async () => {
      await define(object('account'));
      await create(api, 'account', { id: 'a' });
      for (const caller of southerners) {
        for (const [method, route, body] of [
          ['GET', ''],
          ['GET', '/a'],
          ['POST', '', {}],
          ['POST', '/query', {}],
          ['POST', '/createMany', [{}]],
          ['PATCH', '/a', {}],
          ['DELETE', '/a'],
        ]) {
          const { body: reply } = await caller.request(method, `/data/account${route}`, body);
          expect(reply).toMatchObject({ code: 'FORBIDDEN', message: expect.stringContaining('"tenancy"') });
        }
      }
    });

    it.each([
      ['made shared', (name) => define(shared(name))],
      ['rolled back', async (name) => ok(await api.post(`/meta/object/${name}/rollback`, { toVersion: 1 }))],
      [
        'deleted and made again',
        async (name) => {
          ok(await api.delete(`/meta/object/${name}`));
          await define(shared(name));
        },
      ],
    ])("keeps an organization's row to it when its object is %s", async (how, open) => {
      const name = how.replaceAll(' ', '_');
      await define(shared(name));
      await create(api, name, { title: 'common' });
      await define(divided(name));
      const { id } = await create(north, name, { title: 'north' });
      await open(name);
      for (const caller of southerners) {
        expect([await titles(caller, name), ok(await caller.get(`/data/${name}`)).total]).toEqual([['common'], 1]);
        expect(outcome(await caller.get(`/data/${name}/${id}`))).toBe('404 RECORD_NOT_FOUND');
        for (const reply of [
          await caller.patch(`/data/${name}/${id}`, { title: 'x' }),
          await caller.delete(`/data/${name}/${id}`),
        ])
          expect([403, 404]).toContain(reply.status);
      }
      for (const caller of [north, api]) expect(await titles(caller, name)).toEqual(['common', 'north']);
    });

    it('shows no closed row through a lookup, a formula or a summary', async () => {
      await define(
        unstated('bank', { iban: text }),
        divided('invoice', { bank: lookup('bank'), iban: formula('record.bank.iban'), entries: countOf('entry') }),
        unstated('entry', { invoice: lookup('invoice') }),
      );
      await create(api, 'bank', { id: 'b', iban: 'hidden' });
      await create(api, 'invoice', { id: 'i', bank: 'b', organization_id: 'south' });
      await create(api, 'entry', { invoice: 'i' });
      expect(ok(await api.get('/data/invoice/i')).record).toMatchObject({ iban: 'hidden', entries: 1 });
      for (const caller of southerners) {
        expect(ok(await caller.get('/data/invoice/i')).record).toMatchObject({ iban: null, entries: null });
        for (const bank of ['b', 'absent'])
          expect(outcome(await caller.post('/data/invoice', { bank }))).toBe('403 FORBIDDEN');
      }
    });

    it.each(['cascade', 'set_null', 'restrict'])(
      "lets no tenant's delete %s rows that it cannot see",
      async (behavior) => {
        const [deal, note] = [`deal_${behavior}`, `note_${behavior}`];
        await define(divided(deal), unstated(note, { deal: onDelete(deal, behavior) }));
        const { id } = await create(south, deal);
        await create(api, note, { id: 'hidden', deal: id });
        for (const caller of southerners) {
          const reply = await caller.delete(`/data/${deal}/${id}`);
          expect([outcome(reply), reply.text]).toEqual([
            '409 DELETE_RESTRICTED',
            expect.not.stringContaining('hidden'),
          ]);
        }
        expect(ok(await api.get(`/data/${note}/hidden`)).record.deal).toBe(id);
      },
    );

    it("holds another organization's restrict against the delete of a shared row", async () => {
      await define(shared('port'), divided('ship', { port: onDelete('port', 'restrict') }));
      await create(api, 'port', { id: 'p' });
      await create(north, 'ship', { port: 'p' });
      for (const caller of [api.inOrganization('south'), api])
        expect(outcome(await caller.delete('/data/port/p'))).toBe('409 DELETE_RESTRICTED');
    });

    it("keeps a row's organization once its object is shared", async () => {
      await define(divided('lead'));
      const { id } = await create(north, 'lead');
      await define(shared('lead'));
      for (const caller of [api, api.inOrganization('north')])
        expect(outcome(await caller.patch(`/data/lead/${id}`, { organization_id: null }))).toBe(
          '400 VALIDATION_FAILED',
        );
    });

    it("obeys an object's apiEnabled and apiMethods", async () => {
      await define(
        object('internal', { enable: { apiEnabled: false } }),
        object('journal', { enable: { apiMethods: ['get', 'create'] } }),
      );
      expect(outcome(await api.get('/data/internal'))).toBe('404 OBJECT_API_DISABLED');
      const { id } = await create(api, 'journal');
      ok(await api.get(`/data/journal/${id}`));
      for (const [method, route, body] of [
        ['GET', ''],
        ['POST', '/query', {}],
        ['POST', '/createMany', [{}]],
        ['PATCH', `/${id}`, {}],
        ['DELETE', `/${id}`],
      ])
        expect(outcome(await api.request(method, `/data/journal${route}`, body))).toBe(
          '405 OBJECT_API_METHOD_NOT_ALLOWED',
        );
    });
  });
}

it("shows no other organization's rows of an external table once its column is no longer mapped", async () => {
  const data = sandbox.folder({ 'datasources/erp.db': '' });
  new Database(join(data, 'datasources/erp.db'))
    .exec(
      "create table bill (id text primary key, title text, tenant text); insert into bill values ('1', 'theirs', 'north')",
    )
    .close();
  const api = await sandbox.start({ data });
  const bill = (enabled, external) => ({ ...unstated('bill'), datasource: 'erp', tenancy: { enabled }, external });
  await api.save('datasource', externalDatasource('erp', { driver: 'sqlite', config: { filename: 'erp.db' } }));
  await api.save('object', bill(false, {}));
  await api.save('object', bill(true, { columnMap: { tenant: 'organization_id' } }));
  const seen = () => Promise.all(['north', 'south'].map((id) => titles(api.inOrganization(id), 'bill')));
  ok(await api.post('/meta/object/bill/rollback', { toVersion: 1 }));
  expect(await seen()).toEqual([['theirs'], []]);
  ok(await api.delete('/meta/object/bill'));
  await api.save('object', bill(false, {}));
  await api.restart();
  expect(await seen()).toEqual([['theirs'], []]);
});
