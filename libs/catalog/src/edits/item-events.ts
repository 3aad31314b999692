import { type Definition, type ItemRef, type PartRename, refOf } from '@metaledger/model';
import type { CatalogState } from '../state/catalog-state';
import type { AnyEvent, EventKind, EventKinds, Fact } from '../state/event-kind';
import type { FormerTargets, SetAside, Slot, Stamp } from '../state/slot';

/** Each event states its result in full, so that an item's last events alone rebuild it. */
interface ItemFact extends ItemRef {
  version: number;
  /** The hash of the body that this event replaces or removes. */
  parentHash?: string;
  packageId?: string;
  /** The package that the item leaves, if it moves. */
  fromPackageId?: string;
  formerTargets?: FormerTargets;
  /** The name that the item had until now. On the event of that name, `renamedTo` says where it went. */
  renamedFrom?: string;
  renamedTo?: string;
  renamedParts?: readonly PartRename[];
  /** The keys of the body that renames have written down. */
  pinned?: readonly string[];
  /** For an organization's copy, the hash of the environment's body that it started from. */
  copiedFrom?: string;
  setAside?: readonly SetAside[];
  /** Set if nobody has edited the item, which only follows a rename or an upgrade of something else. */
  follows?: true;
}

export type ItemEvent =
  | (ItemFact & { event: 'ItemSaved'; hash: string })
  | (ItemFact & { event: 'ItemPublished'; hash: string })
  | (ItemFact & { event: 'ItemRestored'; hash: string; restoredFromVersion?: number })
  | (ItemFact & { event: 'ItemDeleted' })
  | (ItemFact & { event: 'DraftSaved'; hash: string; baseHash?: string; move?: boolean; draftedBy?: string })
  | (ItemFact & { event: 'DraftDiscarded' });

const ITEM: EventKind<ItemEvent, 'latest'> = {
  evolve: evolveItem,
  replay: 'latest',
  bodyType: ({ type }) => type,
};

export const ITEM_EVENTS: EventKinds<ItemEvent, 'latest'> = {
  ItemSaved: ITEM,
  ItemPublished: ITEM,
  ItemRestored: ITEM,
  ItemDeleted: ITEM,
  DraftSaved: ITEM,
  DraftDiscarded: ITEM,
};

export const isItemEvent = (event: AnyEvent): event is ItemEvent => event.event in ITEM_EVENTS;

function evolveItem(catalog: CatalogState, { event, definition }: Fact<ItemEvent>, stamp: Stamp): void {
  const slot = catalog.slot(event) ?? { ref: refOf(event), version: 0, activeVersion: 0 };
  catalog.put(evolveSlot(slot, event, definition, stamp));
}

export function evolveSlot(
  slot: Slot,
  event: ItemEvent,
  definition: Definition | undefined,
  { seq, ts, actor }: Stamp,
): Slot {
  const { version, packageId, formerTargets, pinned, copiedFrom, setAside } = event;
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
        renamedTo: definition ? undefined : event.renamedTo,
        pinned,
        copiedFrom,
        setAside,
      };
    case 'DraftSaved':
      return {
        ...slot,
        version,
        setAside,
        draft: definition && {
          definition,
          baseHash: event.baseHash,
          packageId,
          move: event.move,
          copiedFrom,
          seq,
          ts,
          actor: event.draftedBy ?? actor,
        },
      };
    case 'DraftDiscarded':
      return { ...slot, version, setAside, draft: undefined };
  }
}
