import { itemKey, quote } from '../item-ref';
import { compareText } from '../json/json';
import { Refusal } from '../refusal';
import type { Catalog } from './catalog';
import type { Package } from './package';
import { activePackageOf, draftPackageOf, type Slot } from './slot';
import { topics } from './topics';

export function requirePackage(catalog: Catalog, id: string): Package {
  const row = catalog.package(id);
  if (!row) throw new Refusal('RESOURCE_NOT_FOUND', `No package ${quote(id)} is installed.`);
  return row;
}

const slotsIn = (catalog: Catalog, id: string): Slot[] =>
  catalog
    .members(topics.inPackage(id))
    .sort((left, right) => compareText(itemKey(left), itemKey(right)))
    .flatMap((ref) => catalog.slot(ref) ?? []);

export const activeIn = (catalog: Catalog, id: string): Slot[] =>
  slotsIn(catalog, id).filter((slot) => activePackageOf(slot) === id);

export const draftsIn = (catalog: Catalog, id: string): Slot[] =>
  slotsIn(catalog, id).filter((slot) => slot.draft && draftPackageOf(slot) === id);

/** A package's drafts in one organization, or in the environment. */
export function draftsOfScope(catalog: Catalog, id: string, organizationId: string | undefined): Slot[] {
  requirePackage(catalog, id);
  return draftsIn(catalog, id).filter(({ ref }) => ref.organizationId === organizationId);
}

export const draftSlots = (catalog: Catalog): Slot[] =>
  catalog
    .members(topics.drafted)
    .flatMap((ref) => catalog.slot(ref) ?? [])
    .filter(({ draft }) => draft);
