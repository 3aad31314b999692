import { compareText, quote } from '@metaledger/json';
import { itemKey, Refusal } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf, type Slot } from '../state/slot';
import { topics } from '../state/topics';
import { type Package, packageOf } from './package';

export function requirePackage(catalog: Catalog, id: string): Package {
  const row = packageOf(catalog, id);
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
