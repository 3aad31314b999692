import type { Definition, Identities, ItemRef, PartRename } from '@metaledger/model';
import type { SetAside, Slot } from '../state/slot';
import type { ItemEvent } from './item-events';

/** One thing that a command wants done to one item. */
export interface ItemEdit {
  readonly ref: ItemRef;
  readonly event: ItemEvent['event'];
  /** Absent for a deletion or a discard. */
  readonly definition?: Definition;
  /** The package that the item ends up in. */
  readonly packageId?: string;
  readonly cause: Cause;
  readonly renaming?: Renaming;
  /** The identities that the item and its parts take, where their names do not have those already. */
  readonly identities?: Identities;
  /** For a draft that is only carried along, its author. */
  readonly draftedBy?: string;
  /** For an organization's copy, the hash of the environment's body that it started from. */
  readonly copiedFrom?: string;
  readonly setAside?: readonly SetAside[];
}

/** Why an item is edited. */
export type Cause =
  /** Somebody wrote it, or left it out of a bundle. It leaves its package only with `move`. A draft started from `baseHash`. */
  | { readonly kind: 'written'; readonly move?: boolean; readonly baseHash?: string }
  /** A draft is brought level with its item, which counts even if its body stays. */
  | { readonly kind: 'refreshed'; readonly baseHash?: string }
  /** Somebody deleted it by its name, which needs no `force`. */
  | { readonly kind: 'deleted' }
  | { readonly kind: 'restored'; readonly version?: number }
  /** It is renamed, or names something that is. */
  | { readonly kind: 'renamed'; readonly baseHash?: string }
  /** A copy is brought level with the environment, which counts even if its body stays. */
  | { readonly kind: 'rebased' }
  /** The environment's upgrade merges an organization's item, or sets it aside. Nobody has edited it. */
  | { readonly kind: 'upgraded'; readonly baseHash?: string };

/** What renames have to do with an edit. */
export interface Renaming {
  /** Where the item was, if it takes another name. */
  readonly source?: Slot;
  /** Where the item that had this name goes. */
  readonly to?: string;
  /** The item's body before the renames. */
  readonly was?: Definition;
  readonly parts?: readonly PartRename[];
  readonly pinned?: readonly string[];
  /** Set if nothing else happens to the item. */
  readonly isAll?: boolean;
}

export const isLive = ({ event }: Pick<ItemEdit, 'event'>): boolean =>
  event !== 'DraftSaved' && event !== 'DraftDiscarded';

export const isUpgraded = ({ cause }: ItemEdit): boolean => cause.kind === 'upgraded';

export const isOnlyRenamed = ({ renaming }: ItemEdit): boolean => renaming?.isAll === true;

/** An item that an upgrade sets aside becomes a draft too, but the command is live. */
export const savesDraft = (edit: ItemEdit): boolean => edit.event === 'DraftSaved' && !isUpgraded(edit);
