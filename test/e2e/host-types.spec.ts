import { z } from 'zod';
import { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { object } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { eventually, useSandbox } from '../support/server';
import { startStandIn } from '../support/stores';

const sandbox = useSandbox();

async function start(options) {
  const service = await MetaledgerService.start(options);
  sandbox.defer(() => service.stop());
  return service;
}

describe("a host's type whose schema changes", () => {
  const first = { object: z.string(), label: z.string() };
  const references = ({ object, also }) => [object, ...also].map((name) => ({ type: 'object', name, path: 'object' }));
  const withDefault = { ...first, also: z.array(z.string()).default([]) };

  async function restartedWith(shape, listing = references) {
    const data = sandbox.folder();
    const badge = (keys, list) => ({ data, types: [{ name: 'badge', schema: z.looseObject(keys), references: list }] });
    const old = await start(badge(first, (body) => references({ ...body, also: [] })));
    await old.bundles.apply(ADMIN, {
      bundle: { objects: [object('deal')], badges: [{ name: 'won', object: 'deal', label: 'Won' }] },
    });
    await old.stop();
    return start(badge(shape, listing));
  }

  it.each([
    ['gains a default', withDefault, []],
    ['gains a default and is tightened', { ...withDefault, label: z.string().min(10) }, ['shape']],
  ])('boots when it %s, and its references stay protected', async (_, shape, rules) => {
    const service = await restartedWith(shape);
    const { entries } = await service.overview.diagnostics(ADMIN, {});
    expect(entries.flatMap(({ findings }) => findings.map(({ rule }) => rule))).toEqual(rules);
    await expect(service.commands.delete(ADMIN, { type: 'object', name: 'deal' })).rejects.toMatchObject({
      code: 'ITEM_IN_USE',
    });
  });

  it('boots when its references function throws, and refuses such a body', async () => {
    const service = await restartedWith(first);
    const finding = { rule: 'references-unreadable' };
    expect((await service.overview.diagnostics(ADMIN, {})).entries).toMatchObject([
      { name: 'won', findings: [finding] },
    ]);
    await expect(
      service.commands.save(ADMIN, { type: 'badge', name: 'lost', body: { object: 'deal', label: 'Lost' } }),
    ).rejects.toMatchObject({ code: 'INVALID_METADATA', issues: [finding] });
  });
});

it("a host's item follows a rename of the object and of the field that it names", async () => {
  const references = (body) => [{ type: 'object', name: body.object, path: 'object', field: body.by, fieldPath: 'by' }];
  const schema = z.looseObject({ object: z.string(), by: z.string() });
  const { commands, items } = await start({ data: sandbox.folder(), types: [{ name: 'badge', schema, references }] });
  await commands.save(ADMIN, { type: 'object', name: 'deal', body: object('deal') });
  await commands.save(ADMIN, { type: 'badge', name: 'size', body: { object: 'deal', by: 'amount' } });
  await commands.rename(ADMIN, { type: 'object', name: 'deal', to: 'sale' });
  await commands.rename(ADMIN, { type: 'object', name: 'sale', field: 'amount', to: 'price' });
  expect((await items.get(ADMIN, { type: 'badge', name: 'size' })).item).toMatchObject({ object: 'sale', by: 'price' });
});

it('a connection that could not be registered has no effect, and can be registered later', async () => {
  const standIn = await startStandIn(sandbox);
  const service = await start({ store: standIn.url, data: sandbox.folder() });
  const names = async () => (await service.items.list(ADMIN, { type: 'datasource' })).items.map(({ name }) => name);
  standIn.denies.add('write');
  await expect(service.registerConnection('erp')).rejects.toThrow(/denies access/);
  standIn.denies.clear();
  await service.commands.save(ADMIN, { type: 'object', name: 'deal', body: object('deal') });
  expect([await names(), service.seq]).toEqual([['default'], 2]);
  await eventually(() => service.registerConnection('erp'));
  expect([await names(), service.seq]).toEqual([['default', 'erp'], 3]);
});
