import { nameAt, quote, sha256 } from '@metaledger/json';
import {
  type Bundle,
  type BundleItem,
  type Identities,
  itemKey,
  type ItemRef,
  Refusal,
  sectionIgnored,
  withCredentialsRef,
} from '@metaledger/model';
import { authorize, organizationFor, type Requester } from '../access/caller';
import { secretMissing } from '../datasources/secret-missing';
import { hasEffect } from '../edits/facts';
import type { ItemEdit } from '../edits/item-edit';
import type { Gives, Proposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { newCredentials } from '../items/new-credentials';
import { withoutRenameKeys } from '../renames/declared';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { withoutExtensions } from '../state/extensions';
import { activePackageOf } from '../state/slot';
import type { Steps } from '../state/steps';
import { installation } from './install-package';
import { activeIn } from './members';
import { overwrites } from './overwrites';
import type { DirectEdits } from './overwrites-direct-edit';
import { type PackageEvent, packageOf } from './package';
import { changingPackages } from './package-proposal';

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
  directEdits?: DirectEdits;
}

export interface ApplyResult {
  /** A digest of what the apply does. */
  plan: string;
  /** How many of its items were there already. */
  unchanged: number;
  packageEvents: readonly PackageEvent[];
}

export function* proposeApply(
  catalog: Catalog,
  command: Apply,
  { caller, dryRun, force, isInChange, holdsSecret }: Requester,
): Steps<Proposal<PackageEvent> & Gives<ApplyResult>> {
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
  const identified = identify(
    catalog,
    items.filter(({ ref }) => !catalog.code.item(ref)),
  );
  // Only an export knows that another thing has taken a name.
  const replacing = new Set(
    items.flatMap(({ ref, identities }) =>
      identities ? [itemKey(ref), itemKey(identified.sources.get(itemKey(ref)) ?? ref)] : [],
    ),
  );
  const { facts, findings = [] } = changingPackages(catalog, packageEvents);
  const propose = (renamed: Catalog): Proposal<PackageEvent> => {
    const saves = items.flatMap((item) =>
      saveOf(
        renamed,
        withOwnSecret(renamed, item, holdsSecret),
        packageId,
        command.move,
        identified.identities.get(itemKey(item.ref)),
      ),
    );
    return {
      edits: [...saves, ...(command.prune ? prunings(renamed, command, packageId).filter(isIncluded) : [])],
      facts,
      findings: [
        ...saves.flatMap(({ ref, definition }) => newCredentials(renamed, ref, definition)),
        ...findings,
        ...sectionIgnored(bundle.ignored),
      ],
      named: items.map(({ ref }) => ref),
      exported: replacing.size > 0 || undefined,
      losses: force ? undefined : 'refuse',
    };
  };
  const proposal = yield* withRenames(catalog, identified, propose, (ref) => replacing.has(itemKey(ref)));

  const { edits = [] } = proposal;
  const changed = new Set(edits.map(({ ref }) => itemKey(ref)));
  const unchanged = items.filter(({ ref }) => !changed.has(itemKey(ref))).length;
  const plan = planOf(catalog, edits, packageEvents);
  const conflict =
    command.expect === undefined || command.expect === plan
      ? undefined
      : new Refusal(
          'METADATA_CONFLICT',
          'The changes are no longer the ones that were planned. Plan again, and review the new plan.',
        );
  const overwritten = overwrites(
    catalog,
    edits,
    command.organizationId,
    command.directEdits,
    force === true || isInChange,
  );
  return {
    ...proposal,
    findings: [...(proposal.findings ?? []), ...overwritten],
    conflict: conflict ?? proposal.conflict,
    result: { plan, unchanged, packageEvents },
  };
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
  identities: Identities | undefined,
): ItemEdit[] {
  const { ref } = item;
  const served = catalog.code.item(ref) && catalog.served(ref);
  const asServed = served?.origin === 'code' ? item.definition.withoutCredentials() : undefined;
  if (asServed?.sameAs(served?.base) || asServed?.sameAs(served?.definition)) return [];
  const slot = catalog.slot(ref);
  const definition = withoutRenameKeys(withoutExtensions(catalog, ref, item.definition, slot?.active));
  const edit: ItemEdit = {
    ref,
    event: 'ItemSaved',
    definition,
    packageId: item.packageId ?? bundlePackage ?? activePackageOf(slot),
    cause: { kind: 'written', move },
    identities,
  };
  return served?.origin === 'code' || hasEffect(slot, edit) ? [edit] : [];
}

/** Prunes in the caller's scope, and in each organization that the bundle has an item for. */
function prunings(catalog: Catalog, { bundle, organizationId }: Apply, packageId: string | undefined): ItemEdit[] {
  const packageIds = packageId === undefined ? bundle.packages.map(({ id }) => id) : [packageId];
  if (packageIds.length === 0)
    throw new Refusal('INVALID_REQUEST', 'Pruning needs a package. Name one, or give the bundle a manifest.');
  const kept = new Set(bundle.items.map(({ ref }) => itemKey(ref)));
  const scopes = new Set([organizationId, ...bundle.items.map(({ ref }) => ref.organizationId)]);
  return packageIds.flatMap((id) =>
    activeIn(catalog, id)
      .filter(({ ref }) => scopes.has(ref.organizationId) && !kept.has(itemKey(ref)))
      .map(({ ref }): ItemEdit => ({ ref, event: 'ItemDeleted', packageId: id, cause: { kind: 'written' } })),
  );
}

/** A digest of the edits and of what they replace. The order of the bundle does not matter. */
function planOf(catalog: Catalog, edits: readonly ItemEdit[], packageEvents: readonly PackageEvent[]): string {
  const items = edits.map(({ ref, definition, packageId, renaming, identities }) => {
    const renamed =
      renaming || identities ? [JSON.stringify([renaming?.source?.ref, renaming?.parts, identities])] : [];
    const slot = catalog.slot(ref);
    return [itemKey(ref), slot?.active?.hash, activePackageOf(slot), definition?.hash, packageId, ...renamed].join(' ');
  });
  const packages = packageEvents.map((event) => JSON.stringify([packageOf(catalog, event.packageId)?.manifest, event]));
  return sha256([...items, ...packages].sort().join('\n'));
}
