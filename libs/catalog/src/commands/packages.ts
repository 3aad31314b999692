import { type Caller, demand, demandOrRehearse } from '../caller';
import { hasEffect } from '../gate/facts';
import type { Requester } from '../gate/gate';
import type { Change, Proposal } from '../gate/proposal';
import { type Manifest, readManifest } from '../input/manifest';
import { itemKey, quote } from '../item-ref';
import { compareText, sameJson } from '../json/json';
import { Refusal } from '../refusal';
import type { Catalog, Package } from '../state/catalog';
import type { PackageEvent } from '../state/events';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import { topics } from '../state/topics';
import type { DraftsCommand, PackageCommand, PastItem } from './commands';
import { publication, staleness } from './items';
import { restoration } from './restoring';

export function requirePackage(catalog: Catalog, id: string): Package {
  const row = catalog.package(id);
  if (!row) throw new Refusal('RESOURCE_NOT_FOUND', `No package ${quote(id)} is installed.`);
  return row;
}

const slotsIn = (catalog: Catalog, id: string): Slot[] =>
  catalog
    .members(topics.inPackage(id))
    .sort((left, right) => compareText(itemKey(left), itemKey(right)))
    .flatMap((ref) => catalog.slot(ref) ?? []);

export const activeIn = (catalog: Catalog, id: string): Slot[] =>
  slotsIn(catalog, id).filter((slot) => activePackageOf(slot) === id);

export const draftsIn = (catalog: Catalog, id: string): Slot[] =>
  slotsIn(catalog, id).filter((slot) => slot.draft && draftPackageOf(slot) === id);

/** The event, if any, that gives a package this manifest. */
export function installation(catalog: Catalog, manifest: Manifest): PackageEvent[] {
  const row = catalog.package(manifest.id);
  if (sameJson(row?.manifest, manifest)) return [];
  if (row?.writable === false) {
    throw new Refusal(
      'WRITABLE_PACKAGE_REQUIRED',
      `Package ${quote(manifest.id)} comes from code, so its manifest cannot be changed here.`,
    );
  }
  return [{ event: row ? 'PackageUpdated' : 'PackageInstalled', packageId: manifest.id, manifest }];
}

const only = (packageEvents: PackageEvent[]): Proposal => ({ changes: [], packageEvents, losses: 'ignore' });

export function proposeForPackage(catalog: Catalog, command: PackageCommand, { caller, dryRun }: Requester): Proposal {
  const { packageId } = command;

  demandOrRehearse(caller, 'change-packages', dryRun);
  if (
    catalog.package(packageId)?.writable === false &&
    !(command.kind === 'deletePackage' && catalog.storedPackage(packageId))
  ) {
    if (command.kind === 'installPackage' && !command.overwrite) throw alreadyInstalled(packageId);
    throw new Refusal('NOT_OVERRIDABLE', `Package ${quote(packageId)} is defined in code and is read-only.`);
  }
  if (command.kind === 'installPackage') {
    if (catalog.package(packageId) && !command.overwrite) throw alreadyInstalled(packageId);
    return only([
      ...installation(catalog, command.manifest),
      ...(command.enabled === false ? switching(catalog, packageId, false, caller) : []),
    ]);
  }

  const row = requirePackage(catalog, packageId);
  switch (command.kind) {
    case 'updatePackage': {
      const manifest = readManifest({ ...row.manifest, ...command.patch });
      if (manifest.id !== packageId) throw new Refusal('VALIDATION_ERROR', 'The id of a package cannot be changed.');
      return only(installation(catalog, manifest));
    }
    case 'enablePackage':
    case 'disablePackage':
      return only(switching(catalog, packageId, command.kind === 'enablePackage', caller));
    case 'deletePackage': {
      const deletions = activeIn(catalog, packageId).map(({ ref }): Change => ({
        ref,
        event: 'ItemDeleted',
        packageId,
      }));
      return {
        ...only([{ event: 'PackageDeleted', packageId }]),
        changes: [...draftsIn(catalog, packageId).map(discard(packageId)), ...deletions],
      };
    }
    case 'rollbackPackage':
      return { changes: changesBackTo(catalog, packageId, command.items), losses: 'advise' };
  }
}

export function proposeForDrafts(
  catalog: Catalog,
  { kind, packageId, organizationId, force }: DraftsCommand,
  { caller, dryRun }: Requester,
): Proposal {
  demandOrRehearse(caller, kind === 'publishDrafts' ? 'publish' : 'draft', dryRun);
  requirePackage(catalog, packageId);
  const drafts = draftsIn(catalog, packageId).filter(({ ref }) => ref.organizationId === organizationId);
  if (kind === 'discardDrafts') return { changes: drafts.map(discard(packageId)), losses: 'ignore' };
  return { changes: drafts.map(publication), conflict: force ? undefined : staleAmong(drafts), losses: 'advise' };
}

function switching(catalog: Catalog, packageId: string, enabled: boolean, caller: Caller): PackageEvent[] {
  if ((catalog.package(packageId)?.enabled ?? true) === enabled) return [];
  // It would take a datasource out of the lists, or put one back.
  if (activeIn(catalog, packageId).some(({ ref }) => ref.type === 'datasource')) demand(caller, 'change-datasources');
  return [{ event: enabled ? 'PackageEnabled' : 'PackageDisabled', packageId }];
}

const alreadyInstalled = (id: string): Refusal =>
  new Refusal(
    'RESOURCE_CONFLICT',
    `Package ${quote(id)} is already installed. Send "overwrite": true to replace its manifest.`,
  );

const discard =
  (packageId: string) =>
  ({ ref }: Slot): Change => ({ ref, event: 'DraftDiscarded', packageId });

function staleAmong(drafts: readonly Slot[]): Refusal | undefined {
  const stale = drafts.flatMap((slot) => staleness(slot) ?? []);
  return (
    stale[0] &&
    new Refusal(
      stale[0].code,
      stale[0].message,
      stale.flatMap(({ issues }) => issues),
    )
  );
}

function changesBackTo(catalog: Catalog, packageId: string, past: readonly PastItem[]): Change[] {
  return past.flatMap((item) => {
    const slot = catalog.slot(item.ref);
    const [isMember, wasMember] = [
      activePackageOf(slot) === packageId,
      item.definition && item.packageId === packageId,
    ];
    // An item that another package has taken since is not ours to take back.
    const change = { ...restoration(catalog, item), move: isMember };
    return (isMember || wasMember) && hasEffect(slot, change) ? [change] : [];
  });
}
