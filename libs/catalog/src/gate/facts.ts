import type { Fact } from '../events/events';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import type { Change } from './proposal';

/** No change, no event. */
export function hasEffect(slot: Slot | undefined, { event, definition, packageId }: Change): boolean {
  switch (event) {
    case 'ItemSaved':
    case 'ItemRestored':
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

export function factOf(
  slot: Slot | undefined,
  { ref, event, definition, packageId, restoredFromVersion }: Change,
): Fact {
  const [activeHash, draft] = [slot?.active?.hash, slot?.draft];
  const version = (slot?.version ?? 0) + 1;
  if (!definition || event === 'ItemDeleted' || event === 'DraftDiscarded') {
    return event === 'DraftDiscarded'
      ? { event: { event, ...ref, version, parentHash: draft?.definition.hash, packageId } }
      : { event: { event: 'ItemDeleted', ...ref, version, parentHash: activeHash, packageId } };
  }
  const { hash } = definition;
  const fromPackageId = activePackageOf(slot) === packageId ? undefined : activePackageOf(slot);
  if (event !== 'DraftSaved') {
    return {
      definition,
      event: { event, ...ref, version, hash, parentHash: activeHash, packageId, fromPackageId, restoredFromVersion },
    };
  }
  const parentHash = draft?.definition.hash ?? activeHash;
  const move = fromPackageId !== undefined || undefined;
  return {
    definition,
    event: { event, ...ref, version, hash, parentHash, packageId, baseHash: draft ? draft.baseHash : activeHash, move },
  };
}
