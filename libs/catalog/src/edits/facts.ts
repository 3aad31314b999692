import { evolveIdentities } from '../identity/identity-events';
import type { Catalog } from '../state/catalog';
import { type CatalogState, forkOf } from '../state/catalog-state';
import { type Fact, UNSTAMPED } from '../state/event-kind';
import { activePackageOf, draftPackageOf, type FormerTargets, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { identityEventsOf } from './identity-facts';
import type { ItemEdit, Renaming } from './item-edit';
import { evolveSlot, type ItemEvent } from './item-events';

/** No change, no event. */
export function hasEffect(
  slot: Slot | undefined,
  { event, definition, packageId, cause, renaming, identities, copiedFrom }: ItemEdit,
): boolean {
  switch (event) {
    case 'ItemSaved':
    case 'ItemRestored':
      // Two like things that swap their names leave the same bodies.
      if (renaming?.source ?? renaming?.to ?? renaming?.parts ?? identities) return true;
      if ((cause.kind === 'rebased' || cause.kind === 'upgraded') && copiedFrom !== slot?.copiedFrom) return true;
      return !definition?.sameAs(slot?.active) || packageId !== activePackageOf(slot);
    case 'DraftSaved':
      if (cause.kind === 'refreshed' || cause.kind === 'upgraded') return true;
      return !definition?.sameAs(slot?.draft?.definition) || packageId !== draftPackageOf(slot);
    case 'ItemDeleted':
      return slot?.active !== undefined;
    case 'ItemPublished':
    case 'DraftDiscarded':
      return slot?.draft !== undefined;
  }
}

export function factOf(
  slot: Slot | undefined,
  edit: ItemEdit,
  formerTargets: FormerTargets | undefined,
): Fact<ItemEvent> {
  const { ref, event, definition, packageId, cause, renaming, copiedFrom } = edit;
  const activeHash = slot?.active?.hash;
  const draft = slot?.draft;
  // Versions go on under a new name.
  const version = Math.max(slot?.version ?? 0, renaming?.source?.version ?? 0) + 1;
  const follows = cause.kind === 'renamed' || cause.kind === 'upgraded' || undefined;
  if (event === 'DraftDiscarded')
    return { event: { event, ...ref, version, parentHash: draft?.definition.hash, packageId, follows } };
  const isUnattended = event === 'DraftSaved' || follows;
  const setAside =
    edit.setAside ?? (isUnattended ? (renaming?.source ?? (renaming?.to ? undefined : slot))?.setAside : undefined);
  const kept = { formerTargets, setAside, follows, ...(renaming && keysOfRenaming(slot, renaming)) };
  if (!definition || event === 'ItemDeleted')
    return { event: { event: 'ItemDeleted', ...ref, version, packageId, ...kept, parentHash: activeHash } };

  const { hash } = definition;
  const fromPackageId = activePackageOf(slot) === packageId ? undefined : activePackageOf(slot);
  if (event !== 'DraftSaved') {
    const restoredFromVersion = cause.kind === 'restored' ? cause.version : undefined;
    const keys = { version, hash, parentHash: activeHash, packageId, fromPackageId, restoredFromVersion, copiedFrom };
    return { definition, event: { event, ...ref, ...keys, ...kept } };
  }
  const parentHash = draft?.definition.hash ?? activeHash;
  const baseHash = 'baseHash' in cause ? cause.baseHash : undefined;
  const move = fromPackageId !== undefined || undefined;
  return {
    definition,
    event: {
      event,
      ...ref,
      version,
      hash,
      parentHash,
      packageId,
      baseHash,
      move,
      copiedFrom,
      setAside,
      follows,
      draftedBy: edit.draftedBy,
    },
  };
}

function keysOfRenaming(
  slot: Slot | undefined,
  { source, to, parts, pinned }: Renaming,
): Pick<ItemEvent, 'parentHash' | 'renamedFrom' | 'renamedTo' | 'renamedParts' | 'pinned'> {
  const past = source ?? (to === undefined ? slot : undefined);
  return {
    parentHash: past?.active?.hash,
    renamedFrom: source?.ref.name,
    renamedTo: to,
    renamedParts: parts,
    pinned,
  };
}

/** A fork that has some edits, which nothing has judged. */
export function* rehearse(catalog: Catalog, edits: readonly ItemEdit[]): Steps<CatalogState> {
  const fork = forkOf(catalog);
  for (const edit of edits) {
    const { ref, renaming } = edit;
    const slot = catalog.slot(ref) ?? { ref, version: 0, activeVersion: 0 };
    const fact = factOf(slot, edit, (renaming?.source ?? (renaming?.to ? undefined : slot))?.formerTargets);
    fork.put(evolveSlot(slot, fact.event, edit.definition, UNSTAMPED));
    yield;
  }
  for (const event of identityEventsOf(fork, edits)) {
    evolveIdentities(fork, { event }, UNSTAMPED);
    yield;
  }
  return fork;
}
