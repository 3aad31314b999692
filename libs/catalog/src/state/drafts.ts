import type { Definition, ItemRef } from '@metaledger/model';
import type { Catalog } from './catalog';
import { forkOf } from './catalog-state';
import type { Slot } from './slot';
import { topics } from './topics';

export const draftSlots = (catalog: Catalog): Slot[] =>
  catalog
    .members(topics.drafted)
    .flatMap((ref) => catalog.slot(ref) ?? [])
    .filter(({ draft }) => draft);

export function asIfLive(catalog: Catalog, ref: ItemRef, definition: Definition | undefined): Catalog {
  const fork = forkOf(catalog);
  fork.put({ version: 0, activeVersion: 0, ...catalog.slot(ref), ref, active: definition });
  return fork;
}
