import type { Definition } from '../definition';
import type { Manifest } from '../input/manifest';
import type { ItemRef } from '../item-ref';
import type { PartRename } from '../renames/parts';
import type { Policy } from '../state/policy';
import type { ChangeEvent } from './change-events';
import type { RenameEvent } from './rename-events';
import type { UpkeepEvent } from './upkeep-events';

/**
 * For each lookup of an object that was removed or pointed elsewhere, the object that it named first, both by their
 * storage keys. A table that an earlier release made does not say which object its ids belong to.
 */
export type FormerTargets = Readonly<Record<string, string>>;

/** Under this key they have the column of an external table that last said whose each row is. */
export const OWNER_COLUMN = '$owner';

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
  formerNames?: readonly string[];
  /** The keys of the body that renames have written down. */
  pinned?: readonly string[];
  /** For an organization's copy, the hash of the environment's body that it started from. */
  copiedFrom?: string;
}

export type ItemEvent =
  | (ItemFact & { event: 'ItemSaved'; hash: string })
  | (ItemFact & { event: 'ItemPublished'; hash: string })
  | (ItemFact & { event: 'ItemRestored'; hash: string; restoredFromVersion?: number })
  | (ItemFact & { event: 'ItemDeleted' })
  | (ItemFact & { event: 'DraftSaved'; hash: string; baseHash?: string; move?: boolean })
  | (ItemFact & { event: 'DraftDiscarded' });

export type PackageEvent =
  | { event: 'PackageInstalled' | 'PackageUpdated'; packageId: string; manifest: Manifest }
  | { event: 'PackageEnabled' | 'PackageDisabled' | 'PackageDeleted'; packageId: string };

/** These serve reads of the past. They never feed the live catalog. */
export type CodeEvent =
  { event: 'CodeDeployed'; hash: string } | { event: 'CodeItemRecorded'; type: string; name: string; hash: string };

export interface PolicyEvent {
  event: 'PolicySet';
  policy: Policy;
}

/** Only version 0.2.0 wrote it, and it has no effect. */
export interface SchemaEvent extends ItemRef {
  event: 'SchemaAdded';
}

export type CatalogEvent =
  ItemEvent | PackageEvent | PolicyEvent | ChangeEvent | RenameEvent | SchemaEvent | CodeEvent | UpkeepEvent;

/** An event, with the body that its hash names. */
export interface Fact {
  readonly event: CatalogEvent;
  readonly definition?: Definition;
}

type Subject = 'item' | 'package' | 'policy' | 'change' | 'rename' | 'schema' | 'code' | 'upkeep';

/** What each event is about. A node stops at an event that is not listed here, since a newer version wrote it. */
const SUBJECTS: Record<CatalogEvent['event'], Subject> = {
  ItemSaved: 'item',
  ItemPublished: 'item',
  ItemRestored: 'item',
  ItemDeleted: 'item',
  DraftSaved: 'item',
  DraftDiscarded: 'item',
  PackageInstalled: 'package',
  PackageUpdated: 'package',
  PackageEnabled: 'package',
  PackageDisabled: 'package',
  PackageDeleted: 'package',
  PolicySet: 'policy',
  ChangeOpened: 'change',
  ChangeEditStarted: 'change',
  ChangeEdited: 'change',
  ChangeResolved: 'change',
  ChangeItemDropped: 'change',
  ChangeCommented: 'change',
  ChangeApproved: 'change',
  ChangeRenamed: 'change',
  ChangeMerged: 'change',
  ChangeClosed: 'change',
  RenamedInCode: 'rename',
  StorageAssigned: 'rename',
  SchemaAdded: 'schema',
  CodeDeployed: 'code',
  CodeItemRecorded: 'code',
  BodiesErased: 'upkeep',
  SecretsResealed: 'upkeep',
};

export const isKnownEvent = (name: string): boolean => Object.hasOwn(SUBJECTS, name);

export const isItemEvent = (event: CatalogEvent): event is ItemEvent => SUBJECTS[event.event] === 'item';

export const isPackageEvent = (event: CatalogEvent): event is PackageEvent => SUBJECTS[event.event] === 'package';

export const isChangeEvent = (event: CatalogEvent): event is ChangeEvent => SUBJECTS[event.event] === 'change';

export const isRenameEvent = (event: CatalogEvent): event is RenameEvent => SUBJECTS[event.event] === 'rename';

export const isAboutPackage = (
  event: { event?: string; packageId?: string; fromPackageId?: string },
  id: string,
): boolean => event.packageId === id || event.fromPackageId === id;
