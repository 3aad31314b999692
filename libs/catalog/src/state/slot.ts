import type { Definition, ItemRef } from '@metaledger/model';

/**
 * For each lookup of an object that was removed or pointed elsewhere, the object that it named first, both by their
 * storage keys. A table that an earlier release made does not say which object its ids belong to.
 */
export type FormerTargets = Readonly<Record<string, string>>;

/** Under this key they have the column of an external table that last said whose each row is. */
export const OWNER_COLUMN = '$owner';

export interface Stamp {
  readonly seq: number;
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

/** What an upgrade has taken out of service of an organization's item, and why. */
export interface SetAside {
  /** The version that still has all of it. */
  readonly version: number;
  /** The finding that it would have had. */
  readonly rule: string;
  readonly target?: string;
  /** Absent if the whole item is set aside. */
  readonly parts?: readonly string[];
}

/** Everything stored under one name. It outlives a deletion, since versions never restart. */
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
  /** Set while a name that a rename has given up is free. */
  readonly renamedTo?: string;
  readonly pinned?: readonly string[];
  /** For an organization's copy, the hash of the environment's body that it started from. */
  readonly copiedFrom?: string;
  /** It stays until the organization next changes what is served under the name, or discards the draft. */
  readonly setAside?: readonly SetAside[];
}

export const activePackageOf = (slot: Slot | undefined): string | undefined =>
  slot?.active ? slot.packageId : undefined;

/** The package that the item will be in once its draft is published. */
export const draftPackageOf = (slot: Slot | undefined): string | undefined =>
  slot?.draft?.move ? slot.draft.packageId : (activePackageOf(slot) ?? slot?.draft?.packageId);
