import type { Definition } from '../definition';
import type { BodyCopy } from '../erasure/body-copy';
import type { Fact, ItemEvent, PackageEvent } from '../events/events';
import type { ObjectStorage } from '../events/rename-events';
import type { UpkeepEvent } from '../events/upkeep-events';
import type { RawFinding } from '../finding';
import type { ItemRef } from '../item-ref';
import type { Refusal } from '../refusal';
import type { PartRename } from '../renames/parts';
import type { Rename, Renames } from '../renames/renames';
import type { Catalog } from '../state/catalog';
import type { Package } from '../state/package';
import type { Policy } from '../state/policy';
import type { Slot } from '../state/slot';

/** One thing that a command wants done to one item. */
export interface Change {
  readonly ref: ItemRef;
  readonly event: ItemEvent['event'];
  /** Absent for a deletion or a discard. */
  readonly definition?: Definition;
  /** The package that the item ends up in. */
  readonly packageId?: string;
  /** Whether the item may leave the package that it is in. */
  readonly move?: boolean;
  readonly restoredFromVersion?: number;
  /** For a draft, the hash of the active body that it started from. */
  readonly baseHash?: string;
  /** Set when the command brings the secret that the body names, which is sealed before the append. */
  readonly bringsSecret?: boolean;
  /** Set for a deletion that somebody asked for by name, which therefore needs no `force`. */
  readonly isAskedFor?: boolean;
  readonly renaming?: Renaming;
  /** For an object, where its records are from now on, if that changes. */
  readonly storage?: ObjectStorage;
  /** For an extension whose fields are renamed, whose storage that is. */
  readonly storageRef?: ItemRef;
  /** For an organization's copy, the hash of the environment's body that it started from. */
  readonly copiedFrom?: string;
  /** Set when it brings a copy level with the environment, which counts even if the body stays. */
  readonly isRebase?: boolean;
  /** Set for what an upgrade does to an organization's item, which nobody has edited. */
  readonly isFollowing?: boolean;
}

/** What renames have to do with a change. */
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

/** What some renames do to a catalog. */
export interface Renamed {
  readonly asked: readonly Rename[];
  /** Those, and the ones that come with them. */
  readonly renames: Renames;
  /** What had one of the new names, and gives way. */
  readonly replaced: Renames;
  readonly changes: readonly Change[];
  /** A fork that has the changes, or with no renames the catalog itself. */
  readonly after: Catalog;
  /** Why they cannot go live. */
  readonly refusal?: Refusal;
}

/** What an upgrade does to one item of an organization. */
export interface Outcome {
  organizationId: string;
  type: string;
  name: string;
  outcome: 'merged' | 'set_aside';
  /** For an item that is set aside, the version in its history that has its body. */
  version?: number;
}

/** A version that an erasure leaves, since its body is in use. */
export interface Kept {
  /** Absent for a body in a change request or in code. */
  version?: number;
  reason: string;
}

/** Every command reduces to this, and the gate judges nothing else. */
export interface Proposal {
  readonly changes: readonly Change[];
  /** Applied before the changes, except a deletion, which comes last. */
  readonly packageEvents?: readonly PackageEvent[];
  /** The new policy, if the command changes it. */
  readonly policy?: Policy;
  /** What it adds to the life of a change request. */
  readonly changeFacts?: readonly Fact[];
  readonly upkeep?: UpkeepEvent;
  /** What an erasure takes, and what it leaves. */
  readonly erasure?: { versions: readonly number[]; copies: readonly BodyCopy[]; kept: readonly Kept[] };
  /** For a merge, how many have approved it. */
  readonly approvals?: number;
  /** Set unless it is to go live. An `edit` of a change request is judged as a draft is. A `review` is held to no role. */
  readonly purpose?: 'edit' | 'review';
  /** The renames that it starts with. Its own changes are measured against the catalog after them. */
  readonly renamed?: Renamed;
  /** For an edit, what is live. What only the change request had is no loss. */
  readonly live?: Catalog;
  /** The credentials in the text that the command brings, which the log would keep. */
  readonly credentials?: readonly RawFinding[];
  /** What the command itself has to warn of. */
  readonly warnings?: readonly RawFinding[];
  /** Preconditions that failed. They are raised in their turn, after the checks that come before them. */
  readonly conflict?: Refusal;
  /** Whether a destructive change is refused, comes back as an advisory, or is what was asked for. */
  readonly losses: 'refuse' | 'advise' | 'ignore';
  /** The items that the command is about, changed or not. */
  readonly named?: readonly ItemRef[];
  /** What it does to organizations' items, if it was asked to merge them. */
  readonly organizations?: readonly Outcome[];
  /** How many items of a bundle were there already. */
  readonly unchanged?: number;
  readonly plan?: string;
  /** The package that a command is about, as it was when the command was judged. */
  readonly package?: Package;
}

export const isLive = ({ event }: Change): boolean => event !== 'DraftSaved' && event !== 'DraftDiscarded';
