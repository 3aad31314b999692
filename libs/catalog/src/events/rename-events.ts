import { type ItemRef, refOf } from '../item-ref';
import type { Rename } from '../renames/renames';

/**
 * The keys under which an object's table and columns are known. A key is the name that they were made for, so it stays
 * through any rename. A name that a rename has given up gets a new key, such as `deal$3`, and so starts empty.
 * For a datasource, `table` is the key of the file that it is given.
 */
export interface ObjectStorage {
  readonly table: string;
  /** Only the fields whose key is not their name. */
  readonly columns?: Readonly<Record<string, string>>;
  /** The object to which code has passed this name's table. */
  readonly heir?: string;
  /** The keys that code has taken from these names, oldest first. */
  readonly formerColumns?: Readonly<Record<string, string>>;
}

/** The table and the columns that a rollback in a change request gives back to an object, and that no rename would. */
export type Reclaimed = Partial<Pick<ObjectStorage, 'table' | 'columns'>>;

/** A stored item's rename stands in its own events. These two say what those cannot, and are read from headers alone. */
export type RenameEvent =
  ({ event: 'RenamedInCode' } & Rename) | ({ event: 'StorageAssigned'; storage: ObjectStorage } & ItemRef);

export const storageEvent = (ref: ItemRef, storage: ObjectStorage): RenameEvent => ({
  event: 'StorageAssigned',
  ...refOf(ref),
  storage,
});
