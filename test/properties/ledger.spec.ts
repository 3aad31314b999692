import fc from 'fast-check';
import { pluralOf, Refusal } from '@metaledger/model';
import { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { manifest } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { seed } from '../support/seed';
import { useSandbox } from '../support/server';
import { item, items, organization, ORGANIZATIONS, packageId } from './arbitraries';
import { errorsOf } from './oracle';

const sandbox = useSandbox();
const { record, constant, boolean, nat } = fc;
const somePackage = fc.option(packageId, { nil: undefined });

const command = fc.oneof(
  {
    weight: 4,
    arbitrary: record({ kind: constant('save'), item, draft: boolean(), packageId: somePackage, move: boolean() }),
  },
  {
    weight: 3,
    arbitrary: record({
      kind: fc.constantFrom('publish', 'delete', 'rollback'),
      item,
      draft: boolean(),
      toVersion: fc.integer({ min: 1, max: 3 }),
    }),
  },
  { weight: 3, arbitrary: record({ kind: constant('apply'), items: items(1, 3), packageId, prune: boolean() }) },
  {
    weight: 3,
    arbitrary: record({
      kind: fc.constantFrom('publishDrafts', 'discardDrafts', 'enable', 'disable', 'deletePackage', 'rollbackPackage'),
      packageId,
      organizationId: organization,
      back: nat(3),
    }),
  },
  { weight: 2, arbitrary: record({ kind: constant('revert'), back: nat(2) }) },
);

async function run(service: MetaledgerService, step) {
  const request = { ...step, ...step.item, name: step.item?.body.name, force: true };
  switch (step.kind) {
    case 'apply': {
      const bundle = { manifest: manifest(step.packageId) };
      for (const { type, body, organizationId } of step.items)
        (bundle[pluralOf(type)] ??= []).push({ ...body, _organizationId: organizationId });
      return service.bundles.apply(ADMIN, { ...request, bundle, move: true });
    }
    case 'publishDrafts':
      return service.drafts.publish(ADMIN, request);
    case 'discardDrafts':
      return service.drafts.discard(ADMIN, request);
    case 'install':
      return service.packages.install(ADMIN, { ...request, manifest: manifest(step.packageId) });
    case 'enable':
    case 'disable':
      return service.packages[step.kind](ADMIN, request);
    case 'deletePackage':
      return service.packages.delete(ADMIN, request);
    case 'rollbackPackage': {
      const { commits } = await service.reverts.commits(ADMIN, request);
      return service.reverts.rollback(ADMIN, {
        ...request,
        commitId: (commits[step.back] ?? commits.at(-1))?.id ?? '',
      });
    }
    case 'revert':
      return service.reverts.revert(ADMIN, { seq: service.seq - step.back, requestId: step.requestId });
    default:
      return service.commands[step.kind](ADMIN, request);
  }
}

async function served(service: MetaledgerService, at?: number) {
  const lists = ORGANIZATIONS.flatMap((organizationId) =>
    ['object', 'dataset', 'dashboard', 'view'].map((type) =>
      service.items.list(ADMIN, { type, organizationId, at, preview: type === 'dataset' }),
    ),
  );
  return Promise.all([
    service.bundles.export(ADMIN, { at, includeCode: true }).then((bundle) => bundle.parse()),
    service.packages.list(ADMIN, { at }),
    // Now these are kept up commit by commit, and in the past they are worked out afresh.
    service.overview.search(ADMIN, { at }).then(({ items }) => items.map((item) => JSON.stringify(item)).sort()),
    service.overview.search(ADMIN, { at, organizationId: 'north' }),
    ...lists,
  ]);
}

const catalogOf = (service) => service.live.catalog;

const activeItemsOf = (service) =>
  catalogOf(service)
    .slots()
    .flatMap(({ ref, active }) => (active ? [{ ...ref, body: JSON.parse(active.text) }] : []));

const slotsOf = (service) =>
  Object.fromEntries(
    catalogOf(service)
      .slots()
      .map(({ ref, active, draft, ...rest }) => [
        JSON.stringify(ref),
        { ...rest, active: active?.text, draft: draft && { ...draft, definition: draft.definition.text } },
      ]),
  );

it('Replay equals live, a read of the past equals what was served, and no command adds an error', async () => {
  const committed = new Set();
  const property = fc.asyncProperty(
    fc.array(fc.array(command, { minLength: 1, maxLength: 3 }), { minLength: 25, maxLength: 25 }),
    async (groups) => {
      const data = sandbox.folder();
      let service = await MetaledgerService.start({ data });
      try {
        const moments = new Map();
        for (const group of groups) {
          // Commands that are sent together are decided in one group commit.
          const results = await Promise.allSettled(group.map((step) => run(service, step)));
          for (const result of results) if (result.status === 'rejected') expect(result.reason).toBeInstanceOf(Refusal);
          expect([...errorsOf(activeItemsOf(service), ORGANIZATIONS)]).toEqual([]);
          if (!moments.has(service.seq)) moments.set(service.seq, await served(service));
        }
        const [live, head] = [slotsOf(service), service.seq];
        await service.stop();
        service = await MetaledgerService.start({ data });
        expect([slotsOf(service), service.seq]).toEqual([live, head]);
        expect(await served(service)).toEqual(moments.get(head));
        for (const [seq, expected] of moments) expect(await served(service, seq)).toEqual(expected);
        for (const commit of (await service.log.page(ADMIN)).commits) committed.add(commit.command);
      } finally {
        await service.stop();
      }
    },
  );
  await fc.assert(property, { seed, numRuns: 40, endOnFailure: true });
  expect([...committed]).toEqual(
    expect.arrayContaining([
      'save',
      'saveDraft',
      'publish',
      'delete',
      'rollback',
      'apply',
      'revert',
      'publishDrafts',
      'deletePackage',
      'rollbackPackage',
    ]),
  );
});

it('A refused command committed nothing, and a committed one was not refused', async () => {
  const onPackage = record({ kind: fc.constantFrom('install', 'enable', 'disable', 'deletePackage'), packageId });
  const group = fc.array(fc.oneof(command, onPackage), { minLength: 2, maxLength: 8 });
  const seen = { committed: 0, refused: 0 };
  const property = fc.asyncProperty(fc.array(group, { minLength: 12, maxLength: 12 }), async (groups) => {
    const service = await MetaledgerService.start({ data: sandbox.folder() });
    try {
      const told = new Map<string, { seq?: number; isRefused: boolean }>();
      for (const [round, steps] of groups.entries()) {
        const send = async (step, at) => {
          const requestId = `${round}.${at}`;
          const reply = await run(service, { ...step, requestId }).catch((error) => {
            expect(error).toBeInstanceOf(Refusal);
            return { success: false };
          });
          told.set(requestId, { seq: reply.seq, isRefused: !reply.success });
        };
        await Promise.all(steps.map(send));
      }
      const { commits } = await service.log.page(ADMIN, { after: 1, limit: 1000 });
      const { refusals } = await service.log.refusals(ADMIN, { limit: 1000 });
      for (const { requestId, seq } of commits) expect(told.get(requestId)).toEqual({ seq, isRefused: false });
      for (const { requestId } of refusals) expect(told.get(requestId).isRefused).toBe(true);
      seen.committed += commits.length;
      seen.refused += refusals.length;
    } finally {
      await service.stop();
    }
  });
  await fc.assert(property, { seed, numRuns: 20, endOnFailure: true });
  expect(Math.min(seen.committed, seen.refused)).toBeGreaterThan(100);
});
