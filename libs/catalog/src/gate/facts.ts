import type { Definition } from '../definition';
import type { Fact, FormerTargets } from '../events/events';
import { nameAt } from '../references/reader';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import { isLookup } from '../types/object/field-paths';
import type { ObjectBody } from '../types/object/object-shape';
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
  const formerTargets = formerTargetsAfter(slot, definition);
  if (!definition || event === 'ItemDeleted' || event === 'DraftDiscarded') {
    return event === 'DraftDiscarded'
      ? { event: { event, ...ref, version, parentHash: draft?.definition.hash, packageId } }
      : { event: { event: 'ItemDeleted', ...ref, version, parentHash: activeHash, packageId, formerTargets } };
  }
  const { hash } = definition;
  const fromPackageId = activePackageOf(slot) === packageId ? undefined : activePackageOf(slot);
  if (event !== 'DraftSaved') {
    return {
      definition,
      event: {
        event,
        ...ref,
        version,
        hash,
        parentHash: activeHash,
        packageId,
        fromPackageId,
        restoredFromVersion,
        formerTargets,
      },
    };
  }
  const parentHash = draft?.definition.hash ?? activeHash;
  const move = fromPackageId !== undefined || undefined;
  return {
    definition,
    event: { event, ...ref, version, hash, parentHash, packageId, baseHash: draft ? draft.baseHash : activeHash, move },
  };
}

export function formerTargetsAfter(slot: Slot | undefined, next: Definition | undefined): FormerTargets | undefined {
  const active = slot?.active;
  if (active?.type.name !== 'object' || !active.wellFormed) return slot?.formerTargets;
  const { fields } = active.body as ObjectBody;
  const lost = Object.entries(fields).flatMap(([name, field]): [string, string][] =>
    isLookup(field) && nameAt(next?.body, `fields.${name}.reference`) !== field.reference
      ? [[name, field.reference]]
      : [],
  );
  return lost.length > 0 ? { ...Object.fromEntries(lost), ...slot?.formerTargets } : slot?.formerTargets;
}
