import { authorize, organizationFor, type Requester } from '../caller';
import type { PackageEvent } from '../events/events';
import { hasEffect } from '../gate/facts';
import type { Change, Proposal } from '../gate/proposal';
import type { Bundle, BundleItem } from '../input/bundle';
import { itemKey, type ItemRef, quote } from '../item-ref';
import { sha256 } from '../json/json';
import { nameAt } from '../references/reader';
import { Refusal } from '../refusal';
import { renamesDeclaredIn, withoutRenameKeys } from '../renames/declared';
import { withRenames } from '../renames/with-renames';
import { credentialsInManifests, newCredentials } from '../rules/new-credentials';
import { secretMissing } from '../rules/secret-missing';
import { sectionIgnored } from '../rules/section-ignored';
import type { Catalog } from '../state/catalog';
import { withoutExtensions } from '../state/extensions';
import { activeIn } from '../state/members';
import { activePackageOf } from '../state/slot';
import type { Steps } from '../steps';
import { withCredentialsRef } from '../types/datasource/credentials';
import { withoutCredentials } from '../types/datasource/datasource';
import { installation } from './install-package';

export interface Apply {
  kind: 'apply';
  bundle: Bundle;
  organizationId?: string;
  packageId?: string;
  prune?: boolean;
  move?: boolean;
  expect?: string;
  /** These types are neither saved nor pruned. */
  excludeTypes?: readonly string[];
}

export function* proposeApply(
  catalog: Catalog,
  command: Apply,
  { caller, dryRun, force, holdsSecret }: Requester,
): Steps<Proposal> {
  authorize(caller, 'publish', dryRun);
  const { bundle } = command;
  const packageId = command.packageId ?? bundle.manifest?.id;
  if (bundle.manifest && bundle.manifest.id !== packageId) {
    throw new Refusal(
      'INVALID_REQUEST',
      `The request names package ${quote(packageId ?? '')}, but the manifest names ${quote(bundle.manifest.id)}.`,
    );
  }
  // Answering "unchanged" for another organization's item would reveal its body.
  for (const { ref } of bundle.items) organizationFor(caller, ref.organizationId);
  const isIncluded = ({ ref }: { ref: ItemRef }): boolean => !command.excludeTypes?.includes(ref.type);
  const items = bundle.items.filter(isIncluded);
  const packageEvents = bundle.packages.flatMap((manifest) => installation(catalog, manifest));
  const renames = renamesDeclaredIn(catalog, items);
  const proposal = yield* withRenames(catalog, renames, (renamed) => {
    const saves = items.flatMap((item) =>
      saveOf(renamed, withOwnSecret(renamed, item, holdsSecret), packageId, command.move),
    );
    return {
      changes: [...saves, ...(command.prune ? prunings(renamed, command, packageId).filter(isIncluded) : [])],
      packageEvents,
      credentials: [
        ...saves.flatMap(({ ref, definition }) => newCredentials(renamed, ref, definition)),
        ...credentialsInManifests(catalog, packageEvents),
      ],
      warnings: sectionIgnored(bundle.ignored),
      named: items.map(({ ref }) => ref),
      losses: force ? 'ignore' : 'refuse',
    };
  });

  const changed = new Set(proposal.changes.map(({ ref }) => itemKey(ref)));
  const unchanged = items.filter(({ ref }) => !changed.has(itemKey(ref))).length;
  const plan = planOf(catalog, proposal.changes, packageEvents);
  const conflict =
    command.expect === undefined || command.expect === plan
      ? undefined
      : new Refusal(
          'METADATA_CONFLICT',
          'The changes are no longer the ones that were planned. Plan again, and review the new plan.',
        );
  return { ...proposal, conflict: conflict ?? proposal.conflict, plan, unchanged };
}

/** An export of another catalog names that one's sealed secret. A datasource that has a secret here keeps it. */
function withOwnSecret(catalog: Catalog, item: BundleItem, holdsSecret: Requester['holdsSecret']): BundleItem {
  const { ref, definition } = item;
  if (secretMissing(catalog, ref, definition, holdsSecret).length === 0) return item;
  const kept = nameAt(catalog.slot(ref)?.active?.body, 'external.credentialsRef');
  return kept === undefined
    ? item
    : { ...item, definition: definition.withBody(withCredentialsRef(definition.body, kept)) };
}

function saveOf(
  catalog: Catalog,
  item: BundleItem,
  bundlePackage: string | undefined,
  move: boolean | undefined,
): Change[] {
  const { ref } = item;
  const served = catalog.code.item(ref) && catalog.served(ref);
  const asServed = served?.origin === 'code' ? withoutCredentials(item.definition) : undefined;
  if (asServed?.sameAs(served?.base) || asServed?.sameAs(served?.definition)) return [];
  const slot = catalog.slot(ref);
  const definition = withoutRenameKeys(withoutExtensions(catalog, ref, item.definition, slot?.active));
  const change: Change = {
    ref,
    event: 'ItemSaved',
    definition,
    packageId: item.packageId ?? bundlePackage ?? activePackageOf(slot),
    move,
  };
  return served?.origin === 'code' || hasEffect(slot, change) ? [change] : [];
}

/** Prunes in the caller's scope, and in each organization that the bundle has an item for. */
function prunings(catalog: Catalog, { bundle, organizationId }: Apply, packageId: string | undefined): Change[] {
  const packageIds = packageId === undefined ? bundle.packages.map(({ id }) => id) : [packageId];
  if (packageIds.length === 0)
    throw new Refusal('INVALID_REQUEST', 'Pruning needs a package. Name one, or give the bundle a manifest.');
  const kept = new Set(bundle.items.map(({ ref }) => itemKey(ref)));
  const scopes = new Set([organizationId, ...bundle.items.map(({ ref }) => ref.organizationId)]);
  return packageIds.flatMap((id) =>
    activeIn(catalog, id)
      .filter(({ ref }) => scopes.has(ref.organizationId) && !kept.has(itemKey(ref)))
      .map(({ ref }): Change => ({ ref, event: 'ItemDeleted', packageId: id })),
  );
}

/** A digest of the changes and of what they replace. The order of the bundle does not matter. */
function planOf(catalog: Catalog, changes: readonly Change[], packageEvents: readonly PackageEvent[]): string {
  const items = changes.map(({ ref, definition, packageId, renaming }) => {
    const renamed = renaming ? [JSON.stringify([renaming.source?.ref, renaming.parts])] : [];
    const slot = catalog.slot(ref);
    return [itemKey(ref), slot?.active?.hash, activePackageOf(slot), definition?.hash, packageId, ...renamed].join(' ');
  });
  const packages = packageEvents.map((event) => JSON.stringify([catalog.package(event.packageId)?.manifest, event]));
  return sha256([...items, ...packages].sort().join('\n'));
}
