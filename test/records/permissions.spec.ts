import { formula, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { onPostgres, onSqlite } from './external-databases';
import { ALL, create, HIDDEN, number, OPEN, plain, READ, renameField, rowRule, rows, sumOf, under } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes(afterAll);
const ids = async (api, name) => (await rows(api, name)).map(({ id }) => id);
const FORBIDDEN = '403 FORBIDDEN';

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`on ${store}`, () => {
    let api;
    let count = 0;
    const holder = (permissionSets, more = {}) => api.withRoles(`user_${++count}`, [], { permissionSets, ...more });
    /** Defines objects and a set, and gives a holder of it. */
    async function member(objects, set, more = {}) {
      const name = `set_${++count}`;
      ok(await api.post('/apply', { objects, permissions: [{ name, ...set }] }));
      return holder([name], more);
    }

    beforeAll(async () => (api = await sandbox.start({ env: await env() })));

    it('holds a member to its sets whatever its roles, and leaves a service as it is', async () => {
      await member([plain('memo', { title: text })], { objects: {} });
      await create(api, 'memo', { id: 'a' });
      for (const more of [{ permissionSets: [] }, { permissionSets: ['gone'] }, { positions: ['boss'] }]) {
        const admin = await api.withRoles(`admin_${++count}`, ['admin', 'data-writer'], more);
        for (const reply of [
          await admin.get('/data/memo'),
          await admin.post('/data/memo', {}),
          await admin.post('/seed'),
        ])
          expect(outcome(reply)).toBe(FORBIDDEN);
        expect(
          ok(await admin.delete('/meta/object/memo?dryRun=true&force=true')).advisories?.filter((one) => one.count) ??
            [],
        ).toEqual([]);
      }
      expect(await ids(await api.withRoles('sync', ['data-reader']), 'memo')).toEqual(['a']);
    });

    it('lets a key under a name replace the wildcard, and keeps a private object and required permissions from it', async () => {
      const objects = [
        plain('wide', { pay: { ...number, requiredPermissions: ['payroll'] } }, OPEN),
        plain('denied', {}, OPEN),
        plain('aloof', {}, { ...OPEN, access: { default: 'private' } }),
        plain('gated', {}, { ...OPEN, requiredPermissions: { delete: ['payroll'] } }),
      ];
      const rep = await member(objects, { objects: { '*': ALL, denied: { allowRead: false } } });
      await api.save('permission', { name: 'payroll', objects: {}, systemPermissions: ['payroll'] });
      const clerk = await holder([`set_${count - 1}`, 'payroll']);
      await create(api, 'wide', { pay: 5 });
      const { id } = await create(rep, 'gated', {});
      for (const reply of [
        await rep.get('/data/denied'),
        await rep.get('/data/aloof'),
        await rep.delete(`/data/gated/${id}`),
      ])
        expect(outcome(reply)).toBe(FORBIDDEN);
      expect([(await rows(rep, 'wide'))[0].pay, (await rows(clerk, 'wide'))[0].pay]).toEqual([undefined, 5]);
      ok(await clerk.delete(`/data/gated/${id}`));
    });

    it('tells one who may only create nothing but the id', async () => {
      const fields = { title: text, code: { type: 'autonumber' }, loud: formula('record.title + "!"') };
      const guest = await member([plain('inquiry', fields)], { objects: { inquiry: { allowCreate: true } } });
      expect(Object.keys(await create(guest, 'inquiry', { title: 'Hello', owner_id: null }))).toEqual(['id']);
      expect(await rows(api, 'inquiry')).toMatchObject([{ title: 'Hello', owner_id: `user_${count}` }]);
    });

    it('hides whatever is worked out from a hidden field, and takes back a record that was read', async () => {
      const objects = [
        plain(
          'shop',
          {
            name: text,
            big: sumOf('sale', 'qty', { price: { $gt: 1 } }),
            all: sumOf('sale', 'qty'),
            twice: formula('record.big * 2'),
          },
          OPEN,
        ),
        plain(
          'sale',
          {
            shop: lookup('shop'),
            qty: number,
            price: number,
            zone: text,
            code: { type: 'autonumber', format: '{zone}-{0}' },
          },
          OPEN,
        ),
      ];
      const rep = await member(objects, {
        objects: { '*': ALL },
        fields: { 'sale.price': HIDDEN, 'sale.zone': HIDDEN, 'sale.qty': { editable: false } },
      });
      await create(api, 'shop', { id: 's' });
      await create(api, 'sale', { id: 'a', shop: 's', qty: 2, price: 9, zone: 'east' });
      const { record } = ok(await rep.get('/data/sale/a?expand=shop'));
      const declared = (row) => Object.keys(row).filter((key) => !/_|^id$/.test(key));
      expect([declared(record), declared(record.shop)]).toEqual([
        ['shop', 'qty'],
        ['name', 'all'],
      ]);
      expect(declared(ok(await rep.patch('/data/sale/a', record)).record)).toEqual(['shop', 'qty']);
      expect(ok(await rep.get('/data/sale?select=price,qty')).records).toEqual([{ id: 'a', qty: 2 }]);
      for (const price of [9, 8])
        expect((await rep.patch('/data/sale/a', { price })).body.message).toContain('the field "price"');
      expect(outcome(await rep.get('/data/sale?search=east&searchFields=zone'))).toBe(FORBIDDEN);
    });

    it('runs validations and uniqueness over everything, and deletes nothing that the member could not', async () => {
      const cap = {
        name: 'cap',
        type: 'script',
        message: 'Too much',
        condition: 'record.budget.spent + record.cost > 10',
      };
      const objects = [
        plain('budget', { spent: sumOf('claim', 'cost') }, OPEN),
        plain(
          'claim',
          { budget: { ...lookup('budget'), deleteBehavior: 'cascade' }, cost: number, code: { ...text, unique: true } },
          { validations: [cap] },
        ),
        plain('receipt', { claim: under('claim') }, { sharingModel: 'controlled_by_parent' }),
      ];
      const rep = await member(objects, { objects: { budget: ALL, claim: ALL } });
      await create(api, 'budget', { id: 'b' });
      await create(api, 'claim', { id: 'theirs', budget: 'b', cost: 8, code: 'X' });
      expect(outcome(await rep.post('/data/claim', { budget: 'b', cost: 3 }))).toBe('400 VALIDATION_FAILED');
      expect(outcome(await rep.post('/data/claim', { budget: 'b', cost: 1, code: 'X' }))).toBe('409 UNIQUE_VIOLATION');
      const refused = await rep.delete('/data/budget/b');
      expect([outcome(refused), refused.text.includes('theirs')]).toEqual(['409 DELETE_RESTRICTED', false]);
      const { id } = await create(rep, 'claim', { budget: 'b', cost: 1 });
      await create(api, 'receipt', { claim: id });
      ok(await rep.delete(`/data/claim/${id}`));
      expect([await ids(api, 'claim'), await ids(api, 'receipt')]).toEqual([['theirs'], []]);
    });

    it('explains a delete by what refers to the record too, and deletes nothing meanwhile', async () => {
      const behaviors = ['cascade', 'set_null', 'restrict'];
      const fields = Object.fromEntries(behaviors.map((one) => [one, { ...lookup('depot'), deleteBehavior: one }]));
      const objects = [plain('depot', {}, { ...OPEN, tenancy: { enabled: false } }), plain('crate', fields)];
      const rep = await member(objects, { objects: { depot: ALL, crate: ALL } });
      const { name } = ok(await rep.get('/me'));
      const north = api.inOrganization('north');
      await north.save('object', plain('van', { depot: lookup('depot') }));
      for (const id of [...behaviors, 'own', 'tenant']) await create(api, 'depot', { id });
      for (const id of behaviors) await create(api, 'crate', { [id]: id });
      await create(rep, 'crate', { cascade: 'own' });
      await create(north, 'van', { depot: 'tenant' });
      const against = async (id, member = name) => {
        const { allowed, reasons } = ok(
          await api.post('/access/explain', { member, object: 'depot', id, action: 'delete' }),
        );
        return allowed || reasons.find(({ allows }) => !allows).message;
      };
      for (const id of [...behaviors, 'tenant']) {
        const refused = await rep.delete(`/data/depot/${id}`);
        expect([outcome(refused), await against(id)]).toEqual(['409 DELETE_RESTRICTED', refused.body.message]);
      }
      await api.withRoles('loader', ['data-writer']);
      expect(await against('restrict', 'loader')).toContain('still needs it');
      expect([await against('own'), await against('tenant', 'loader')]).toEqual([true, true]);
      expect([(await ids(api, 'crate')).length, (await rows(north, 'van'))[0].depot]).toEqual([4, 'tenant']);
      ok(await rep.delete('/data/depot/own'));
    });

    it('takes lists, patterns, dates and numbers given as text in a rule, and no attribute as a placeholder', async () => {
      const fields = {
        zone: text,
        team: { type: 'user', multiple: true },
        level: number,
        due: { type: 'date' },
        open: { type: 'boolean' },
      };
      await api.save('object', plain('job', fields, OPEN));
      const one = { zone: 'north-1', team: ['ann'], level: 2, due: '2020-01-01', open: true };
      ok(
        await api.post('/data/job/createMany', [
          { id: 'a', ...one },
          { id: 'b', zone: 'south', level: 9, due: '2999-01-01', open: false },
          { id: 'c' },
        ]),
      );
      const attributes = { zones: ['north-1', 'west'], mate: 'ann', level: '5', odd: '{current_user_id}' };
      for (const [using, expected] of Object.entries({
        'zone in current_user.zones': 'a',
        'zone IN (current_user.zones) AND level IS NOT NULL': 'a',
        'current_user.mate in team': 'a',
        '!zone.startsWith("north")': 'b',
        'current_user.level < level': 'b',
        'due < today()': 'a',
        '!open': 'b',
        'zone != current_user.missing || open': 'a',
        'zone == current_user.odd': '',
        'level == current_user.mate': '',
      })) {
        const rep = await member(
          [],
          { objects: { job: READ }, rowLevelSecurity: [rowRule('job', 'select', using)] },
          { attributes },
        );
        expect([using, (await ids(rep, 'job')).join('')]).toEqual([using, expected]);
      }
    });

    it("lets an organization's own set govern only its own rows", async () => {
      const objects = [
        plain('lead', { score: number }, { ...OPEN, tenancy: { enabled: true } }),
        plain('tariff', { margin: number }, { ...OPEN, tenancy: { enabled: false } }),
        plain('secret', {}, { ...OPEN, tenancy: { enabled: false } }),
      ];
      const fields = { 'lead.score': HIDDEN, 'tariff.margin': HIDDEN };
      ok(
        await api.post('/apply', {
          objects,
          permissions: [{ name: 'staff', objects: { lead: READ, tariff: READ }, fields }],
        }),
      );
      const north = api.inOrganization('north');
      await north.save('object_extension', {
        name: 'lead',
        extend: 'lead',
        fields: { tier: text, peek: formula('record.score') },
      });
      await create(north, 'lead', { score: 1, tier: 'gold' });
      await create(north, 'lead', { score: 2 });
      await create(api.inOrganization('south'), 'lead', { score: 3 });
      await create(api, 'tariff', { margin: 4 });
      const [ours, theirs] = [
        await holder(['staff'], { organizationId: 'north' }),
        await holder(['staff'], { organizationId: 'south' }),
      ];
      expect((await rows(ours, 'lead')).map(({ peek }) => peek)).toEqual([undefined, undefined]);
      const rowLevelSecurity = [rowRule('lead', 'all', 'tier == "gold"')];
      await north.save('permission', {
        name: 'staff',
        objects: { '*': { ...ALL, modifyAllRecords: true } },
        rowLevelSecurity,
      });
      const valuesOf = async (caller, name, field) => (await rows(caller, name)).map((row) => row[field]);
      expect(await valuesOf(ours, 'lead', 'score')).toEqual([1]);
      expect([await valuesOf(theirs, 'lead', 'score'), await valuesOf(ours, 'tariff', 'margin')]).toEqual([
        [undefined],
        [undefined],
      ]);
      expect(outcome(await ours.get('/data/secret'))).toBe(FORBIDDEN);
    });

    it('holds through renames, a rollback and a restart', async () => {
      await api.save('position', { name: 'junior' });
      const rowLevelSecurity = [rowRule('case', 'select', 'zone == "north"', { positions: ['junior'] })];
      const set = { objects: { case: READ }, fields: { 'case.fee': HIDDEN }, rowLevelSecurity };
      const rep = await member([plain('case', { zone: text, fee: number }, OPEN)], set, { positions: ['junior'] });
      const name = `set_${count - 1}`;
      ok(
        await api.post('/data/case/createMany', [
          { id: 'n', zone: 'north', fee: 77 },
          { id: 's', zone: 'south', fee: 77 },
        ]),
      );
      await renameField(api, 'case', 'fee', 'charge');
      await renameField(api, 'case', 'zone', 'area');
      for (const [item, to] of [
        ['object/case', 'matter'],
        ['position/junior', 'trainee'],
        [`permission/${name}`, 'lawyers'],
      ])
        ok(await api.post(`/meta/${item}/rename`, { to }));
      await api.save('permission', { name, objects: { matter: ALL }, fields: { 'matter.charge': { editable: true } } });
      await api.save('permission', { name: 'lawyers', objects: {} });
      const { events } = ok(await api.get('/meta/permission/lawyers/history'));
      ok(
        await api.post('/meta/permission/lawyers/rollback', {
          toVersion: Math.max(...events.map(({ version }) => version)) - 1,
        }),
      );
      await api.restart({ port: Number(new URL(api.url).port) });
      const { text: seen, body } = await rep.get('/data/matter');
      expect([body.records.map(({ id }) => id), seen.includes('charge')]).toEqual([['n'], false]);
      expect(ok(await rep.get('/me'))).toMatchObject({ permissionSets: ['lawyers'], positions: ['trainee'] });
    });
  });
}

for (const [store, open] of [
  ['SQLite', onSqlite],
  ['PostgreSQL', onPostgres],
] as const) {
  describeIf(RECORD_STORES.find((one) => one.store === store).available)(`an external table on ${store}`, () => {
    it('is held to the same, and its version tells nothing of a hidden column', async () => {
      const schema = `create table note (id text primary key, owner_id text, pin integer, title text);
        create table fact (id text primary key); insert into fact values ('f');
        insert into note values ('mine', 'rep', 1, 'a'), ('other', 'REP', 2, 'b')`;
      const { api, sql } = await open(sandbox, schema, ['note', 'fact']);
      await api.save('permission', { name: 'all', objects: { '*': ALL }, fields: { 'note.pin': HIDDEN } });
      const rep = await api.withRoles('rep', [], { permissionSets: ['all'] });
      expect([await ids(rep, 'note'), await ids(rep, 'fact')]).toEqual([['mine'], []]);
      const { version } = ok(await rep.get('/data/note/mine'));
      await sql('update note set pin = 9');
      const changed = ok(await rep.request('PATCH', '/data/note/mine', { title: 'c' }, { 'if-match': `"${version}"` }));
      expect(changed).toEqual(ok(await rep.get('/data/note/mine')));
      expect(outcome(await rep.delete('/data/note/other'))).toBe('404 RECORD_NOT_FOUND');
      expect(await create(rep, 'note', { id: 'new' })).toEqual({ id: 'new', owner_id: 'rep', title: null });
    });
  });
}
