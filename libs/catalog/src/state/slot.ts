import type { Definition } from '../definition';
import type { FormerTargets, ItemEvent } from '../events/events';
import type { ItemRef } from '../item-ref';

export interface Stamp {
  readonly ts: string;
  readonly actor: string;
}

export interface Draft extends Stamp {
  readonly definition: Definition;
  /** The active hash that the draft started from. */
  readonly baseHash?: string;
  readonly packageId?: string;
  /** Whether publishing takes the item out of the package that it is in. */
  readonly move?: boolean;
  readonly copiedFrom?: string;
}

/** Everything stored under one identity. It outlives a deletion, since versions never restart. */
export interface Slot {
  readonly ref: ItemRef;
  readonly version: number;
  /** The version that last changed the active body. */
  readonly activeVersion: number;
  readonly active?: Definition;
  /** The package of the active body, or the one that it had when it was deleted. */
  readonly packageId?: string;
  readonly draft?: Draft;
  readonly formerTargets?: FormerTargets;
  readonly formerNames?: readonly string[];
  /** Set while a name that a rename has given up is free. */
  readonly renamedTo?: string;
  readonly pinned?: readonly string[];
  /** For an organization's copy, the hash of the environment's body that it started from. */
  readonly copiedFrom?: string;
}

export const activePackageOf = (slot: Slot | undefined): string | undefined =>
  slot?.active ? slot.packageId : undefined;

/** The package that the item will be in once its draft is published. */
export const draftPackageOf = (slot: Slot | undefined): string | undefined =>
  slot?.draft?.move ? slot.draft.packageId : (activePackageOf(slot) ?? slot?.draft?.packageId);

export function evolveSlot(
  slot: Slot,
  event: ItemEvent,
  definition: Definition | undefined,
  { ts, actor }: Stamp,
): Slot {
  const { version, packageId, formerTargets, formerNames, pinned, copiedFrom } = event;
  switch (event.event) {
    case 'ItemSaved':
    case 'ItemRestored':
    case 'ItemDeleted':
    case 'ItemPublished':
      return {
        ref: slot.ref,
        version,
        activeVersion: version,
        active: definition,
        packageId,
        draft: event.event === 'ItemPublished' ? undefined : slot.draft,
        formerTargets,
        formerNames,
        renamedTo: definition ? undefined : event.renamedTo,
        pinned,
        copiedFrom,
      };
    case 'DraftSaved':
      return {
        ...slot,
        version,
        draft: definition && {
          definition,
          baseHash: event.baseHash,
          packageId,
          move: event.move,
          copiedFrom,
          ts,
          actor,
        },
      };
    case 'DraftDiscarded':
      return { ...slot, version, draft: undefined };
  }
}
