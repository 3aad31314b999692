import fc from 'fast-check';
import { Refusal } from '@metaledger/model';
import { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { dashboard, dataset, formula, listView, lookup, text } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { useSandbox } from '../support/server';

const sandbox = useSandbox();
const { record, constant, constantFrom, nat } = fc;
const [OBJECTS, FIELDS] = [
  ['a', 'b', 'c', 'd'],
  ['title', 'amount', 'x', 'y'],
];

const BUNDLE = {
  objects: [
    {
      name: 'a',
      description: 'a',
      fields: { title: text, amount: { type: 'number' }, twice: formula('record.amount * 2') },
    },
    { name: 'b', description: 'b', fields: { title: text, amount: { type: 'number' }, parent: lookup('a') } },
  ],
  datasets: [
    dataset('of_a', 'a'),
    dataset('of_b', 'b', { include: ['parent'], dimensions: [{ name: 'by', field: 'parent.title' }] }),
  ],
  dashboards: [dashboard('board', 'of_a')],
  views: [listView('a', 'all'), listView('b', 'all', { columns: ['amount', 'title'] })],
};

const object = constantFrom(...OBJECTS);
const step = fc.oneof(
  record({ kind: constant('rename'), name: object, to: object }),
  record({ kind: constant('rename'), name: object, field: constantFrom(...FIELDS), to: constantFrom(...FIELDS) }),
  record({
    kind: constant('rename'),
    name: constantFrom('a', 'b'),
    field: constantFrom('title', 'amount'),
    to: constantFrom('x', 'y'),
  }),
  record({ kind: constant('revert'), back: nat(2) }),
  record({ kind: constant('rollback'), name: object, toVersion: fc.integer({ min: 1, max: 5 }) }),
  record({ kind: constant('write'), at: nat(1) }),
  record({ kind: constant('restart') }),
);

const isRefused = (work) =>
  work.then(
    () => false,
    (error) => error instanceof Refusal || Promise.reject(error),
  );

/** The two objects are known by their descriptions, and their fields by their places, since no rename changes those. */
async function namesIn(service) {
  const { items } = await service.items.list(ADMIN, { type: 'object' });
  expect(items).toHaveLength(2);
  return ['a', 'b'].map((mark) => {
    const { name, fields } = items.find(({ description }) => description === mark);
    return { name, fields: Object.keys(fields) };
  });
}

it('loses no value through renames, reverts, rollbacks, restarts and writes, and a rename has an inverse', async () => {
  let renames = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const options = { data: sandbox.folder() };
      let service = await MetaledgerService.start(options);
      const exported = async () => ({ ...(await service.bundles.export(ADMIN)).parse(), identities: undefined });
      const [written, seqs] = [[[], []], []];
      const write = async (at, id) => {
        const { name, fields } = (await namesIn(service))[at];
        const values = [id, id.length, ...(at === 1 ? ['first'] : [])];
        await service.records.create(ADMIN, name, {
          id,
          ...Object.fromEntries(values.map((value, n) => [fields[n], value])),
        });
        written[at].push(at === 0 ? [...values, id.length * 2] : values);
      };
      try {
        await service.bundles.apply(ADMIN, { bundle: BUNDLE });
        await write(0, 'first');
        for (const [n, given] of steps.entries()) {
          const request = { ...given, type: 'object' };
          const { kind, name, field, to, at, back } = request;
          if (kind === 'write') await write(at, `r${String(n).padStart(2, '0')}`);
          else if (kind === 'rollback') await isRefused(service.commands.rollback(ADMIN, request));
          else if (kind === 'revert') await isRefused(service.reverts.revert(ADMIN, { seq: seqs.at(-1 - back) ?? 0 }));
          else if (kind === 'restart') {
            await service.stop();
            service = await MetaledgerService.start(options);
          } else {
            const before = await exported();
            if (await isRefused(service.commands.rename(ADMIN, request))) continue;
            await service.commands.rename(
              ADMIN,
              field ? { ...request, field: to, to: field } : { ...request, name: to, to: name },
            );
            expect(await exported()).toEqual(before);
            seqs.push((await service.commands.rename(ADMIN, request)).seq);
            renames++;
          }
          for (const [index, named] of (await namesIn(service)).entries()) {
            const { records } = await service.records.find(ADMIN, named.name);
            expect(records.map((row) => named.fields.map((one) => row[one])).sort()).toEqual(written[index].toSorted());
          }
        }
      } finally {
        await service.stop();
      }
    }),
    { seed, numRuns: 15 },
  );
  expect(renames).toBeGreaterThan(15);
}, 120_000);
