import type { Definition } from '../definition';
import { type Fact, type FormerTargets, type ItemEvent, OWNER_COLUMN } from '../events/events';
import type { ItemRef } from '../item-ref';
import { nameAt } from '../references/reader';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf, evolveSlot, type Slot, type Stamp } from '../state/slot';
import { keyIn, storageUsedBy } from '../state/storage';
import type { Steps } from '../steps';
import { fieldsWhere } from '../types/object/field';
import { isLookup } from '../types/object/field-paths';
import type { ObjectBody } from '../types/object/object-shape';
import { ownerColumnOf } from '../types/object/tenancy';
import type { Change, Renaming } from './proposal';

/** No change, no event. */
export function hasEffect(
  slot: Slot | undefined,
  { event, definition, packageId, renaming, storage, isRebase, copiedFrom }: Change,
): boolean {
  switch (event) {
    case 'ItemSaved':
    case 'ItemRestored':
      // Two like things that swap their names leave the same bodies.
      if (renaming?.source ?? renaming?.to ?? renaming?.parts ?? storage) return true;
      if (isRebase && copiedFrom !== slot?.copiedFrom) return true;
      return !definition?.sameAs(slot?.active) || packageId !== activePackageOf(slot);
    case 'DraftSaved':
      return !definition?.sameAs(slot?.draft?.definition) || packageId !== draftPackageOf(slot);
    case 'ItemDeleted':
      return slot?.active !== undefined;
    case 'ItemPublished':
    case 'DraftDiscarded':
      return slot?.draft !== undefined;
  }
}

export function factOf(slot: Slot | undefined, change: Change, formerTargets: FormerTargets | undefined): Fact {
  const { ref, event, definition, packageId, restoredFromVersion, baseHash, renaming, copiedFrom } = change;
  const [activeHash, draft] = [slot?.active?.hash, slot?.draft];
  // Versions go on under a new name.
  const version = Math.max(slot?.version ?? 0, renaming?.source?.version ?? 0) + 1;
  if (event === 'DraftDiscarded')
    return { event: { event, ...ref, version, parentHash: draft?.definition.hash, packageId } };
  const kept = { formerTargets, formerNames: slot?.formerNames, ...(renaming && keysOfRenaming(ref, slot, renaming)) };
  if (!definition || event === 'ItemDeleted')
    return { event: { event: 'ItemDeleted', ...ref, version, packageId, ...kept, parentHash: activeHash } };

  const { hash } = definition;
  const fromPackageId = activePackageOf(slot) === packageId ? undefined : activePackageOf(slot);
  if (event !== 'DraftSaved') {
    const keys = { version, hash, parentHash: activeHash, packageId, fromPackageId, restoredFromVersion, copiedFrom };
    return { definition, event: { event, ...ref, ...keys, ...kept } };
  }
  const parentHash = draft?.definition.hash ?? activeHash;
  const move = fromPackageId !== undefined || undefined;
  return {
    definition,
    event: { event, ...ref, version, hash, parentHash, packageId, baseHash, move, copiedFrom },
  };
}

function keysOfRenaming(
  { name }: ItemRef,
  slot: Slot | undefined,
  { source, to, parts, pinned }: Renaming,
): Pick<ItemEvent, 'parentHash' | 'renamedFrom' | 'renamedTo' | 'renamedParts' | 'formerNames' | 'pinned'> {
  const past = source ?? (to === undefined ? slot : undefined);
  const names = [...(past?.formerNames ?? []), past?.ref.name ?? name].filter((former) => former !== name);
  const formerNames = names.length > 0 ? names : undefined;
  return {
    parentHash: past?.active?.hash,
    renamedFrom: source?.ref.name,
    renamedTo: to,
    renamedParts: parts,
    formerNames,
    pinned,
  };
}

export function formerTargetsAfter(
  catalog: Catalog,
  ref: ItemRef,
  next: Definition | undefined,
): FormerTargets | undefined {
  const { active, formerTargets } = catalog.slot(ref) ?? {};
  if (ref.type !== 'object' || ref.organizationId !== undefined || !active?.wellFormed) return formerTargets;
  const lost = fieldsWhere((active.body as ObjectBody).fields, isLookup).flatMap(([name, field]): [string, string][] =>
    isLookup(field) && nameAt(next?.body, `fields.${name}.reference`) !== field.reference
      ? [[keyIn(catalog.storage(ref), name), storageUsedBy(catalog, field.reference).table]]
      : [],
  );
  const owner = ownerColumnOf(active.body);
  const lostOwner = owner !== undefined && ownerColumnOf(next?.body) === undefined && { [OWNER_COLUMN]: owner };
  return lost.length > 0 || lostOwner ? { ...Object.fromEntries(lost), ...formerTargets, ...lostOwner } : formerTargets;
}

export const UNSTAMPED: Stamp = { ts: '', actor: '' };

/** A fork that has some changes, which nothing has judged. */
export function* rehearse(catalog: Catalog, changes: Iterable<Change>): Steps<Catalog> {
  const fork = catalog.fork();
  for (const change of changes) {
    const { ref, definition, renaming, storage, storageRef = ref } = change;
    const slot = catalog.slot(ref) ?? { ref, version: 0, activeVersion: 0 };
    const { event } = factOf(slot, change, (renaming?.source ?? (renaming?.to ? undefined : slot))?.formerTargets);
    fork.put(evolveSlot(slot, event as ItemEvent, definition, UNSTAMPED));
    if (storage) fork.putStorage(storageRef, storage);
    yield;
  }
  return fork;
}
