import { join } from 'node:path';
import fc from 'fast-check';
import { MetaledgerService } from 'metaledger';
import { functions, rules, types } from '../../examples/host-app/additions';
import { dealWith, extension, formula, object, page, script, text } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { ROOT, useSandbox } from '../support/server';

const sandbox = useSandbox();

async function start(options = {}) {
  const service = await MetaledgerService.start({ data: sandbox.folder(), types, rules, functions, ...options });
  sandbox.defer(() => service.stop());
  const save = (type, body, more = {}) => service.commands.save(ADMIN, { type, name: body.name, body, ...more });
  const standing = async () =>
    (await service.overview.diagnostics(ADMIN, {})).entries.flatMap(({ name, findings }) =>
      findings.filter(({ severity }) => severity === 'error').map(({ rule }) => `${name} ${rule}`),
    );
  return { service, save, standing };
}

const refusedBy = (rule, more = {}) => ({ code: 'INVALID_METADATA', issues: [{ rule, ...more }] });
const visit = (type) => object('visit', { description: 'A visit', fields: { starts: { type } } });
const diary = { name: 'diary', object: 'visit', startField: 'starts' };

describe("a host's rule", () => {
  it('judges a save, an apply, a publish, a rollback and a merge alike', async () => {
    const { service, save } = await start();
    await save('object', visit('date'));
    const refusal = refusedBy('calendar-start', { path: 'startField' });
    await expect(save('calendar', diary)).rejects.toMatchObject(refusal);
    await expect(service.bundles.apply(ADMIN, { bundle: { calendars: [diary] } })).rejects.toMatchObject(refusal);
    expect((await save('calendar', diary, { draft: true })).advisories).toMatchObject(refusal.issues);
    await expect(service.commands.publish(ADMIN, { type: 'calendar', name: 'diary' })).rejects.toMatchObject(refusal);

    await save('object', visit('datetime'), { force: true });
    await save('calendar', diary);
    const back = { type: 'object', name: 'visit', toVersion: 1, force: true };
    await expect(service.commands.rollback(ADMIN, back)).rejects.toMatchObject(refusal);
    await service.changes.open(ADMIN, { change: 'days' });
    await save('object', visit('date'), { change: 'days', force: true });
    await expect(service.changes.merge(ADMIN, { change: 'days', force: true })).rejects.toMatchObject(refusal);
  });

  it('is run again for what it read, through an extension, a rename and another node', async () => {
    const data = sandbox.folder();
    const [one, other] = [await start({ data }), await start({ data })];
    await one.save('object', object('visit', { description: 'A visit' }));
    await one.save('object_extension', extension('visit', { starts: { type: 'datetime' } }));
    await other.save('calendar', diary);
    await other.service.commands.rename(ADMIN, { type: 'object', name: 'visit', to: 'call' });
    await one.service.reach(other.service.seq);
    const [{ name }] = (await one.service.items.list(ADMIN, { type: 'object_extension' })).items;
    const retyped = extension('call', { starts: text }, { name });
    await expect(one.save('object_extension', retyped, { force: true })).rejects.toMatchObject(
      refusedBy('calendar-start'),
    );
  });

  it('lists what was stored before it, refuses nothing old, and can be named by the policy', async () => {
    const data = sandbox.folder();
    const old = await start({ data, rules: [] });
    await old.service.bundles.apply(ADMIN, { bundle: { objects: [visit('date')], calendars: [diary] } });
    await old.service.stop();
    const { service, save, standing } = await start({ data });
    expect(await standing()).toEqual(['diary calendar-start']);
    await save('object', { ...visit('date'), label: 'Visit' });
    await save('object', visit('datetime'), { force: true });
    expect(await standing()).toEqual([]);
    expect((await save('object', object('bare'))).advisories).toMatchObject([{ rule: 'object-description' }]);
    await service.policy.set(ADMIN, { refuse: ['object-description'] });
    await expect(save('object', object('other'))).rejects.toMatchObject(refusedBy('object-description'));
  });

  it.each([
    ['throws', () => JSON.parse('{')],
    ['waits', () => Promise.reject(new Error('late'))],
    ['changes the body', ({ body }) => void (body.label = 'Changed')],
    ['gives no findings', () => ['wrong']],
  ])('refuses the item if it %s', async (_, check) => {
    const { save } = await start({ rules: [{ name: 'frail', type: 'page', check }] });
    await expect(save('page', page('home'))).rejects.toMatchObject(refusedBy('frail'));
  });

  it('is never left broken, whatever it reads and in whichever organization', async () => {
    // A page's label names the next page, and the one after that must exist. So what it reads depends on what it has read.
    const check = ({ body }, catalog) => {
      const next = catalog.get('page', body.label);
      return !next || catalog.names('page').length > 3 || catalog.get('page', next.label)
        ? []
        : [{ message: 'No third.' }];
    };
    const step = fc.record({
      name: fc.constantFrom('a', 'b', 'c', 'd'),
      label: fc.constantFrom('a', 'b', 'c', 'd', undefined),
      organizationId: fc.constantFrom(undefined, undefined, 'north'),
    });
    const { service, save, standing } = await start({ rules: [{ name: 'third', type: 'page', check }] });
    let refused = 0;
    for (const steps of fc.sample(fc.array(step, { minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 150 })) {
      const sent = steps.map(({ name, label, organizationId }) =>
        label
          ? save('page', { name, label }, { organizationId })
          : service.commands.delete(ADMIN, { type: 'page', name, organizationId }),
      );
      for (const { reason } of await Promise.allSettled(sent)) refused += Number(reason?.issues[0]?.rule === 'third');
      expect(await standing()).toEqual([]);
    }
    expect(refused).toBeGreaterThan(20);
  });
});

describe("a host's function", () => {
  const deal = dealWith(
    { valid: formula('isPostcode(record.title)'), note: text },
    { validations: [script('!isPostcode(record.title)')] },
  );
  const create = (service, values) => service.records.create(ADMIN, 'deal', values);

  it('is run in formulas and validations', async () => {
    const { service, save } = await start();
    await save('object', deal);
    expect((await create(service, { title: '0150' })).record.valid).toBe(true);
    await expect(create(service, { title: 'Oslo' })).rejects.toMatchObject({ fields: [{ code: 'rule_violation' }] });
  });

  it('fails a validation if it throws, and does not pass on why', async () => {
    const isPostcode = () => JSON.parse('secret');
    const { service, save } = await start({ functions: { isPostcode } });
    await save('object', deal);
    const refusal = await create(service, { title: '0150' }).catch((error) => error);
    expect(refusal.fields).toMatchObject([{ code: 'rule_failed' }]);
    expect(JSON.stringify(refusal.fields)).not.toContain('secret');
  });

  it('cannot have a name that expressions take for one of their own', async () => {
    for (const name of ['round', 'rounds', 'has', 'a-b'])
      await expect(start({ functions: { [name]: () => 1 } })).rejects.toThrow(/function name/);
  });

  it.each(['stored', 'deployed'])(
    'is missed by a %s validation, which then lets nothing that it reads pass',
    async (how) => {
      const data = sandbox.folder();
      const definitions = how === 'deployed' ? { objects: [deal] } : undefined;
      const old = await start({ data, definitions });
      if (!definitions) await old.save('object', deal);
      const { id } = await create(old.service, { title: '0150' });
      await old.service.stop();

      const { service, save, standing } = await start({ data, definitions, functions: {} });
      expect(await standing()).toEqual(['deal expression-not-run']);
      const update = (values) => service.records.update(ADMIN, 'deal', id, values);
      const failed = {
        fields: [{ field: 'title', code: 'rule_failed', message: expect.stringContaining('isPostcode') }],
      };
      await expect(create(service, { title: '0151' })).rejects.toMatchObject(failed);
      await expect(update({ title: '0151' })).rejects.toMatchObject(failed);
      expect((await update({ note: 'Called' })).record).toMatchObject({ note: 'Called', valid: null });
      if (definitions) return;
      const withFirst = (rule) => ({ ...deal, validations: [{ ...rule, name: 'first' }, ...deal.validations] });
      await save('object', withFirst(script('record.amount < 0')));
      await expect(save('object', withFirst(deal.validations[0]))).rejects.toMatchObject(
        refusedBy('expression-not-run'),
      );
    },
  );
});

describe('check', () => {
  const host = join(ROOT, 'examples/host-app/additions.ts');

  it("judges a host's files by its types, rules and functions, and does not pass them unread", async () => {
    const postcode = { validations: [script('!isPostcode("1")')] };
    const folder = sandbox.folder({
      'object/visit.json': { ...visit('date'), ...postcode },
      'calendar/diary.json': diary,
    });
    const [without, withHost] = [
      await sandbox.cli(['check', folder]),
      await sandbox.cli(['check', folder, '--host', host]),
    ];
    expect(without).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/"calendar" is not a metadata type.*--host/),
    });
    expect(withHost).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/diary.json:4.*calendar-start[^]*1 error, 0 warnings/),
    });
  });

  it('shows the whole cause of a file that cannot be loaded', async () => {
    const folder = sandbox.folder({
      'page/home.ts': 'throw new Error("[\\n  no label\\n]", { cause: new Error("an empty list") });',
      'host.ts': 'export const other = 1;',
    });
    expect((await sandbox.cli(['check', folder])).stdout).toContain('[ no label ] Its cause: an empty list');
    expect((await sandbox.cli(['check', folder, '--host', join(folder, 'host.ts')])).stderr).toContain(
      'exports no "types"',
    );
  });
});
