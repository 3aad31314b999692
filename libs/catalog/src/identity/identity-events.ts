import { itemKey, type ItemRef, refOf } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import type { EventKinds, Fact } from '../state/event-kind';
import { Table } from '../state/table';
import type { Rename } from './renames';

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

/** The storage of one name, from now on. */
export interface Assigned {
  readonly ref: ItemRef;
  readonly storage: ObjectStorage;
}

type StorageAssigned = { event: 'StorageAssigned'; storage: ObjectStorage } & ItemRef;

/** A stored item's rename stands in its own events. These two say what those cannot. */
export type IdentityEvent = ({ event: 'RenamedInCode' } & Rename) | StorageAssigned;

const STORAGES = new Table<ObjectStorage>('storages');
const STORAGE_COUNTS = new Table<number>('storage counts');
const CODE_RENAMES = new Table<Rename>('renames in code');

export const IDENTITY_EVENTS: EventKinds<IdentityEvent> = {
  StorageAssigned: { replay: 'always', evolve: evolveStorage },
  RenamedInCode: {
    replay: 'always',
    evolve(catalog, { event }) {
      catalog.set(CODE_RENAMES, placeOfRename(event, event.from), event);
      catalog.set(CODE_RENAMES, placeOfRename(event, event.to), undefined);
    },
  },
};

export function evolveStorage(catalog: CatalogState, { event }: Fact<StorageAssigned>): void {
  catalog.set(STORAGES, itemKey(event), event.storage);
  catalog.set(STORAGE_COUNTS, event.organizationId ?? '', storageCountOf(catalog, event.organizationId) + 1);
}

export const storageEvent = ({ ref, storage }: Assigned): StorageAssigned => ({
  event: 'StorageAssigned',
  ...refOf(ref),
  storage,
});

export const storageOfItem = (catalog: Catalog, ref: ItemRef): ObjectStorage =>
  catalog.get(STORAGES, itemKey(ref)) ?? { table: ref.name };

/** How often storage has been assigned in a scope. It numbers new keys. */
export const storageCountOf = (catalog: Catalog, organizationId = ''): number =>
  catalog.get(STORAGE_COUNTS, organizationId) ?? 0;

/** An item or a part, as a finding names what is missing: `object/deal`, or `deal.amount`. */
export const placeOfRename = ({ type, name, part }: Rename, own: string): string =>
  part ? `${name}.${own}` : `${type}/${own}`;

/** The last rename that code made of an item or a part, by `placeOfRename`. */
export const codeRenameAt = (catalog: Catalog, place: string): Rename | undefined => catalog.get(CODE_RENAMES, place);
