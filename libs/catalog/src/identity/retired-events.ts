import type { ItemRef } from '@metaledger/model';
import type { EventKinds } from '../state/event-kind';
import type { Rename } from './renames';

/** How version 0.2.0 noted the keys of an object's table and columns. Those that equal their names are left out. */
interface ObjectStorage {
  readonly table: string;
  readonly columns?: Readonly<Record<string, string>>;
  /** The object to which code had passed this name's table. */
  readonly heir?: string;
  /** The keys that code had taken from these names. */
  readonly formerColumns?: Readonly<Record<string, string>>;
}

export type StorageAssigned = { event: 'StorageAssigned'; storage: ObjectStorage } & ItemRef;

/** Only version 0.2.0 wrote these. What they say of identities is upcast from its commits as they are read. */
export const RETIRED_EVENTS: EventKinds<
  StorageAssigned | ({ event: 'SchemaAdded' } & ItemRef) | ({ event: 'RenamedInCode' } & Rename)
> = {
  StorageAssigned: { replay: 'never' },
  SchemaAdded: { replay: 'never' },
  RenamedInCode: { replay: 'never' },
};
