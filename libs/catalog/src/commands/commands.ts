import type { Definition } from '../definition';
import type { Bundle } from '../input/bundle';
import type { Manifest } from '../input/manifest';
import type { ItemRef } from '../item-ref';
import type { JsonObject } from '../json/json';

export interface Precondition {
  /** Hashes, one of which the body being replaced must have. `*` stands for any. */
  ifMatch?: readonly string[];
  createOnly?: boolean;
}

/** An active body as it once was. Commands that go back in time bring the past along, so that deciding needs no I/O. */
export interface PastItem {
  ref: ItemRef;
  /** Absent if the item did not exist. */
  definition?: Definition;
  packageId?: string;
  /** If the item is deleted now, the body that it had last. */
  deleted?: Definition;
}

interface ItemCommand extends Precondition {
  ref: ItemRef;
}

export interface Save extends ItemCommand {
  kind: 'save' | 'saveDraft';
  definition: Definition;
  packageId?: string;
  force?: boolean;
  move?: boolean;
}

export interface Publish extends ItemCommand {
  kind: 'publish';
  force?: boolean;
}

export interface Remove extends ItemCommand {
  kind: 'delete' | 'discard';
  packageId?: string;
}

export interface Rollback extends ItemCommand {
  kind: 'rollback';
  toVersion: number;
  /** The body of that version. Absent if the version is unknown, a deletion or a discard. */
  definition?: Definition;
  deleted?: PastItem['deleted'];
}

export interface WriteDatasource extends ItemCommand {
  kind: 'createDatasource' | 'patchDatasource' | 'deleteDatasource';
  keys: JsonObject;
  /** The reference of a newly sealed secret, or null to remove the secret. */
  credentialsRef?: string | null;
}

export interface Apply {
  kind: 'apply';
  bundle: Bundle;
  organizationId?: string;
  packageId?: string;
  prune?: boolean;
  force?: boolean;
  move?: boolean;
  expect?: string;
}

export interface Revert {
  kind: 'revert';
  seq: number;
  /** What each item was before the commit, and the version that the commit gave it. */
  items: readonly (PastItem & { version: number })[];
}

export interface DraftsCommand {
  kind: 'publishDrafts' | 'discardDrafts';
  packageId: string;
  organizationId?: string;
  force?: boolean;
}

export type PackageCommand =
  | { kind: 'installPackage'; packageId: string; manifest: Manifest; overwrite?: boolean; enabled?: boolean }
  | { kind: 'updatePackage'; packageId: string; patch: JsonObject }
  | { kind: 'enablePackage' | 'disablePackage' | 'deletePackage'; packageId: string }

  /** `items` has every item that was ever in the package, as it was at the commit `seq`. */
  | { kind: 'rollbackPackage'; packageId: string; seq: number; items: readonly PastItem[] };

export type Command =
  Save | Publish | Remove | Rollback | WriteDatasource | Apply | Revert | DraftsCommand | PackageCommand;
