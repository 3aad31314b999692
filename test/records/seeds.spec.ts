import { join } from 'node:path';
import { choice, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ok, outcome } from '../support/client';
import { useNodes } from '../support/in-process';
import { describeIf } from '../support/programs';
import { ROOT } from '../support/server';
import { create, fromNewTo, number, ofTenants, plain, renameField, rows } from './shapes';
import { RECORD_STORES } from './stores';

const sandbox = useNodes();
const cel = (source) => ({ dialect: 'cel', source });
const seed = (object, records, more = {}) => ({ name: `${object}_seed`, object, records, ...more });
const load = async (api, query = '') =>
  ok(await api.post(`/seed${query}`)).seeds.map(
    ({ object, created, updated, unchanged, skipped }) =>
      `${object} ${skipped ? 'skipped' : [created, updated, unchanged].join('/')}`,
  );

for (const { store, available, env } of RECORD_STORES) {
  describeIf(available)(`seeds on ${store}`, () => {
    const start = async (bundle) => {
      const api = await sandbox.start({ env: await env() });
      ok(await api.post('/apply', bundle));
      return api;
    };

    it('load in the order of their lookups, across datasources and in circles, and only once', async () => {
      const api = await start({
        datasources: [{ name: 'far', driver: 'sqlite', config: {} }],
        objects: [
          plain(
            'deal',
            {
              name: text,
              firm: { ...lookup('firm'), required: true },
              at: { type: 'datetime' },
              stage: choice('new', 'won'),
              pin: { type: 'password' },
            },
            { validations: [fromNewTo('won')], datasource: 'far' },
          ),
          plain('firm', {
            name: text,
            parent: lookup('firm'),
            best: lookup('deal'),
            partners: { ...lookup('firm'), multiple: true },
          }),
        ],
        seeds: [
          seed('deal', [
            {
              name: 'Big',
              firm: 'Branch',
              at: cel('now()'),
              stage: 'won',
              pin: 'open sesame',
              owner_id: cel('os.user.id'),
            },
          ]),
          seed('firm', [
            { name: 'Branch', parent: 'Head', best: 'Big' },
            { name: 'Head', partners: ['Branch', 'Stored'] },
          ]),
        ],
      });
      await create(api, 'firm', { id: 'stored', name: 'Stored' });
      expect(await load(api, '?dryRun=true')).toEqual(['deal 1/0/0', 'firm 2/0/0']);
      expect([(await rows(api, 'deal')).length, (await rows(api, 'firm')).length]).toEqual([0, 1]);
      expect(await load(api)).toEqual(['deal 1/0/0', 'firm 2/0/0']);
      const read = async () => ok(await api.get('/data/deal?expand=firm.parent.partners,firm.best')).records;
      const loaded = await read();
      expect(loaded).toMatchObject([
        {
          owner_id: 'admin',
          firm: { best: { name: 'Big' }, parent: { partners: [{ name: 'Branch' }, { id: 'stored' }] } },
        },
      ]);
      await api.restart();
      expect([await load(api), await read()]).toEqual([['deal 0/0/1', 'firm 0/0/2'], loaded]);
      await renameField(api, 'firm', 'name', 'title');
      ok(await api.patch(`/data/firm/${loaded[0].firm.id}`, { parent: null }));
      expect(await load(api)).toEqual(['deal 0/0/1', 'firm 0/1/1']);
    });

    it('obey their modes and environments, and load nothing if a record is refused', async () => {
      const api = await start({ objects: [plain('part', { name: text, size: number, note: text })] });
      await create(api, 'part', { name: 'Bolt', size: 1, note: 'Kept' });
      const after = async (more, query?) => {
        await api.save('seed', seed('part', [{ name: 'Bolt', size: 2 }, { name: 'Nut' }], more));
        await load(api, query);
        return (await rows(api, 'part')).map(({ name, size, note }) => [name, size, note].join()).join(' ');
      };
      expect(await after({ env: ['dev'] })).toBe('Bolt,1,Kept');
      expect(await after({ env: ['dev'], mode: 'update' }, '?env=dev')).toBe('Bolt,2,Kept');
      expect(await after({ mode: 'insert' })).toBe('Bolt,2,Kept Nut,,');
      expect(await after({ mode: 'replace' })).toBe('Bolt,2, Nut,,');
      await api.save('seed', seed('part', [{ name: 'Washer' }, { name: 'Pin', size: 'large' }]));
      expect((await api.post('/seed')).body).toMatchObject({
        index: 1,
        message: expect.stringMatching(/^Record 2 of the seed "part_seed".*"size" must be a number/),
      });
      expect(await rows(api, 'part')).toHaveLength(2);
    });

    it('lose no row that lacks a key of its own, and find each again after a rename', async () => {
      const calls = [1, 2, 2].map((days) => ({ title: 'Call', at: cel(`daysAgo(${days})`) }));
      const records = [
        ...calls,
        { title: 'Mail' },
        { title: 'Mail', size: 2 },
        { name: 'Twin' },
        { name: 'Twin', size: 1 },
      ];
      const api = await start({
        objects: [plain('task', { name: text, title: text, at: { type: 'date' }, size: number })],
        seeds: [seed('task', records)],
      });
      expect(await load(api)).toEqual(['task 7/0/0']);
      await renameField(api, 'task', 'title', 'subject');
      ok(await api.post('/meta/object/task/rename', { to: 'chore' }));
      expect(await load(api)).toEqual(['chore 0/0/7']);
      expect(outcome(await api.trySave('seed', seed('chore', [], { mode: 'merge' })))).toBe('422 INVALID_METADATA');
    });

    it("undo all of a datasource's rows, though another datasource's stand between them", async () => {
      const api = await start({
        datasources: [{ name: 'far', driver: 'memory', config: {} }],
        objects: [
          plain('a', { name: text, c: lookup('c') }, { datasource: 'far' }),
          plain('b', { name: text, c: lookup('c'), size: number }),
          plain('c', { name: text }),
        ],
        seeds: [
          seed('a', [{ name: 'A', c: 'C' }]),
          seed('b', [{ name: 'B', c: 'C', size: 'wrong' }]),
          seed('c', [{ name: 'C' }]),
        ],
      });
      expect([outcome(await api.post('/seed')), await rows(api, 'a'), await rows(api, 'c')]).toEqual([
        '400 VALIDATION_FAILED',
        [],
        [],
      ]);
    });

    it("give each organization its own records, and leave the platform's to it", async () => {
      const api = await start({
        objects: [ofTenants('team', { name: text, above: lookup('team') }), plain('setting', { name: text })],
        seeds: [
          seed('team', [{ name: 'Sales', above: 'All' }, { name: 'All' }]),
          seed('setting', [{ name: 'Currency' }]),
        ],
      });
      expect(await load(api)).toEqual(['setting 1/0/0', 'team skipped']);
      const bound = await api.withRoles('keeper', ['admin'], { organizationId: 'south' });
      for (const client of [api.inOrganization('north'), bound])
        expect(await load(client)).toEqual(['setting skipped', 'team 2/0/0']);
      expect(await rows(api, 'team')).toHaveLength(4);
      expect(outcome(await (await api.withRoles('writer', ['data-writer', 'publisher'])).post('/seed'))).toBe(
        '403 FORBIDDEN',
      );
    });
  });
}

it("loads the example's seeds at its first start, and not again", async () => {
  const data = sandbox.folder();
  const start = () =>
    sandbox.spawn({ data, definitions: join(ROOT, 'examples/bike-shop'), env: { METALEDGER_SEED: 'dev' } });
  const first = await start();
  const repairs = await rows(first, 'repair');
  ok(await first.delete(`/data/repair/${repairs[0].id}`));
  await first.stop();
  const second = await start();
  expect([repairs.length, (await rows(second, 'repair')).length]).toEqual([15, 14]);
  expect((await sandbox.cli(['seed', '--env', 'dev', '--dry-run'], second)).stdout).toContain(
    'workshop_repairs: 1 created, 0 updated, 14 unchanged',
  );
});
