import fc from 'fast-check';
import { words } from '@metaledger/json';
import { pluralOf } from '@metaledger/model';
import type { MetaledgerService } from '../../apps/metaledger/src/metaledger.service';
import { datasource, manifest, page } from '../../libs/catalog/src/testing/bodies';
import { ADMIN } from '../../libs/catalog/src/testing/given';
import { item, items, organization, packageId } from './arbitraries';

const { record, constant, constantFrom, boolean, nat } = fc;
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const weighing = (weight, kinds, more) => ({
  weight,
  arbitrary: record({ kind: constantFrom(...kinds.split(' ')), ...more }),
});

const extension = record({
  type: constant('object_extension'),
  body: record({
    name: constant('more'),
    extend: constantFrom('one', 'two'),
    fields: constantFrom({ extra: { type: 'text' } }, { other: { type: 'text' } }),
  }),
  organizationId: organization,
});
/** One name with few values, so that copies fall behind and changes conflict. */
const label = record({
  type: constant('page'),
  body: record({ name: constant('home'), label: constantFrom('A', 'B', 'C', 'D') }),
  organizationId: constantFrom(undefined, undefined, 'north'),
});
const anyItem = fc.oneof(item, item, item, label, extension);
const inChange = constantFrom(false, false, true);
const upgrade = constantFrom(undefined, undefined, 'merge');

/** Any command of the aggregate. */
export const command = fc.oneof(
  weighing(12, 'save', {
    item: anyItem,
    draft: constantFrom(false, false, true),
    packageId: sometimes(packageId),
    move: boolean(),
    inChange,
    upgrade,
  }),
  weighing(6, 'publish delete rollback', {
    item: anyItem,
    draft: boolean(),
    toVersion: fc.integer({ min: 1, max: 3 }),
    inChange,
  }),
  weighing(4, 'apply', { items: items(1, 3), packageId, prune: boolean(), inChange, upgrade }),
  weighing(6, 'publishDrafts discardDrafts install update enable disable deletePackage rollbackPackage', {
    packageId,
    organizationId: organization,
    back: nat(3),
  }),
  weighing(2, 'publish rebase rollbackPackage publishDrafts discardDrafts discard', {
    item: label,
    packageId,
    back: constant(1),
    isPrepared: constant(true),
  }),
  weighing(2, 'revert', { back: nat(2), inChange }),
  weighing(3, 'rename', {
    item: anyItem,
    to: constantFrom('one', 'two', 'sales', 'a', 'x'),
    field: sometimes(constantFrom('a', 'b', 'x')),
    inChange,
  }),
  weighing(3, 'rebase erase refresh', { item: label }),
  weighing(2, 'createDatasource patchDatasource deleteDatasource', { back: nat(3) }),
  weighing(1, 'setPolicy reseal adopt removeOrganization', { back: nat(1) }),
  weighing(6, 'comment approve merge close conflict conflict drop', { take: constantFrom('live', 'change') }),
);

const IN_TOUR = `refresh publish rebase rollbackPackage rollback rename revert erase discard delete publishDrafts discardDrafts update
  enable deletePackage install createDatasource patchDatasource deleteDatasource setPolicy reseal adopt removeOrganization`;

/** One of each, prepared so that it commits. It runs first, so the coverage does not hang on the seed. */
export const TOUR = [
  ...words(IN_TOUR).map((kind, at) => ({
    ...{
      kind,
      packageId: kind === 'install' ? 'kit' : 'app',
      back: kind === 'createDatasource' ? 0 : 1,
      toVersion: 1,
      to: 'start',
      isPrepared: !kind.endsWith('Datasource') && kind !== 'install',
    },
    item: {
      type: 'page',
      body: { name: kind === 'rename' ? 'other' : 'home', label: `Label ${at}` },
      organizationId: kind === 'rebase' ? 'north' : undefined,
    },
  })),
  ...words('conflict comment approve merge conflict drop close').map((kind) => ({ kind, take: 'change' })),
  { kind: 'save', item: { type: 'page', body: page('last') } },
  { kind: 'rename', item: { type: 'page', body: page('last') }, to: 'final', inChange: true },
];

const REVIEWER = { name: 'reviewer', roles: ['admin'] } as const;

/** The change request that is open, or else a new one. */
async function openChange(service: MetaledgerService, step) {
  const { changes, total } = service.changes.list(ADMIN);
  if (changes[0]?.status === 'open') return changes[0].name;
  await service.changes.open(ADMIN, {
    change: `change-${total}`,
    title: 'Title',
    ...beside(step),
  });
  return `change-${total}`;
}

export async function run(service: MetaledgerService, { inChange, upgrade, ...step }) {
  const request = {
    ...step,
    ...step.item,
    name: step.item?.body.name,
    change: inChange || step.take ? await openChange(service, step) : undefined,
    organizations: inChange ? undefined : upgrade,
    draft: step.draft && !inChange,
    // The policy may ask for approvals.
    ...{ force: true, override: true, message: 'Generated' },
  };
  if (step.isPrepared) await prepare(service, request);
  return step.take ? runOnChange(service, request) : runOnCatalog(service, request);
}

const beside = ({ requestId }) => ({ requestId: requestId && `${requestId}.more` });

/** Chance alone seldom gives a command something to do: a draft, a copy that is behind, or two commits of a package. */
async function prepare({ commands, bundles, packages, seq }: MetaledgerService, request) {
  const more = { ...request, ...beside(request), move: true };
  for (const label of [`Old ${seq}`, `New ${seq}`]) {
    const bundle = { manifest: manifest(request.packageId), pages: [page('home', { label, icon: label })] };
    await bundles.apply(ADMIN, { ...more, organizationId: undefined, bundle });
    await commands.save(ADMIN, { ...more, body: { label }, draft: /^(publish|discard|refresh)/.test(request.kind) });
    if (request.kind === 'rebase')
      await commands.save(ADMIN, { ...more, organizationId: undefined, body: { label, icon: 'later' } });
  }
  if (request.kind === 'refresh')
    await commands.save(ADMIN, { ...more, body: { label: `Old ${seq}`, icon: `Old ${seq}`, description: 'Later' } });
  if (request.kind === 'enable') await packages.disable(ADMIN, more);
}

async function runOnChange({ changes, commands }: MetaledgerService, request) {
  const { digest, items: held } = await changes.get(ADMIN, request);
  const home = { type: 'page', name: 'home' };
  if (request.kind !== 'conflict')
    return changes[request.kind](REVIEWER, {
      ...request,
      override: request.kind === 'merge',
      digest,
      item: held[0] ?? home,
    });
  const save = (label, change) =>
    commands.save(ADMIN, {
      ...request,
      ...home,
      body: { label },
      change,
      ...beside(request),
    });
  await save(`Ours ${digest}`, request.change);
  await save(`Theirs ${digest}`, undefined);
  return changes.resolve(ADMIN, { ...request, item: home, path: 'label' });
}

async function runOnCatalog(service: MetaledgerService, request) {
  const { kind, back } = request;
  switch (kind) {
    case 'apply': {
      const bundle = { manifest: manifest(request.packageId) };
      for (const { type, body, organizationId } of request.items)
        (bundle[pluralOf(type)] ??= []).push({ ...body, _organizationId: organizationId });
      return service.bundles.apply(ADMIN, { ...request, bundle, move: true });
    }
    case 'publishDrafts':
      return service.drafts.publish(ADMIN, request);
    case 'discardDrafts':
      return service.drafts.discard(ADMIN, request);
    case 'install':
    case 'update':
    case 'enable':
    case 'disable':
      return service.packages[kind](ADMIN, {
        ...request,
        manifest: manifest(request.packageId),
        patch: { version: `1.${back}.0` },
      });
    case 'deletePackage':
      return service.packages.delete(ADMIN, request);
    case 'rollbackPackage': {
      const { commits } = await service.reverts.commits(ADMIN, request);
      return service.reverts.rollback(ADMIN, { ...request, commitId: (commits[back] ?? commits.at(-1))?.id ?? '' });
    }
    case 'revert':
      return service.reverts.revert(ADMIN, { ...request, seq: service.seq - (request.isPrepared ? 0 : back) });
    case 'discard':
      return service.commands.delete(ADMIN, { ...request, draft: true });
    case 'refresh':
      return service.commands.refresh(ADMIN, { ...request, take: { label: 'draft', icon: 'live' } });
    case 'erase':
      return service.erasure.erase(ADMIN, { ...request, reason: 'Generated' });
    case 'createDatasource':
    case 'patchDatasource':
    case 'deleteDatasource':
      return service.datasources[kind.replace('Datasource', '')](ADMIN, {
        ...request,
        name: 'erp',
        body: datasource('erp', { label: `Label ${back}` }),
      });
    case 'setPolicy':
      return service.policy.set(ADMIN, { ...request, requiredApprovals: back });
    case 'removeOrganization':
      return service.organizations.remove(ADMIN, { ...request, organizationId: 'north' });
    case 'adopt': {
      const places = [{ table: 'found', name: `lost_${service.seq}`, isOurs: false }];
      return service['bus']
        .submit(ADMIN, request, { kind: 'adoptDatabase', datasource: 'default', places })
        .then(({ seq }) => ({ seq, success: true }));
    }
    case 'reseal':
      return service.resealing.reseal(ADMIN, request).then(() => ({ success: true }));
    default:
      return service.commands[kind](ADMIN, request);
  }
}
