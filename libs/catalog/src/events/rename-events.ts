import type { Rename } from '../renames/renames';
import type { ObjectStorage } from '../state/storage';

/** A stored item's rename stands in its own events. These two say what those cannot, and are read from headers alone. */
export type RenameEvent =
  | ({ event: 'RenamedInCode' } & Rename)
  | { event: 'StorageAssigned'; type: 'object'; name: string; storage: ObjectStorage };

export const storageEvent = (name: string, storage: ObjectStorage): RenameEvent => ({
  event: 'StorageAssigned',
  type: 'object',
  name,
  storage,
});
