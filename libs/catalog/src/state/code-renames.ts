import { partsIn } from '../renames/parts';
import type { Rename } from '../renames/renames';
import type { Catalog } from './catalog';
import { ownItem } from './own-items';

/** An item or a part, as a finding names what is missing: `object/deal`, or `deal.amount`. */
export const placeOfRename = ({ type, name, part }: Rename, own: string): string =>
  part ? `${name}.${own}` : `${type}/${own}`;

/** What code has made of a name, through all its renames. */
export function renameInCode(catalog: Catalog, place: string): Rename | undefined {
  const first = catalog.codeRename(place);
  return first && { ...first, to: renameInCode(catalog, placeOfRename(first, first.to))?.to ?? first.to };
}

/** Whether what a rename starts from, or with `name` something else of its kind, exists in that very scope. */
export function exists(catalog: Catalog, rename: Rename, name = rename.from): boolean {
  const item = ownItem(catalog, rename.part ? rename : { ...rename, name });
  return item !== undefined && (!rename.part || partsIn(item.body, rename.part).has(name));
}

/** Whether code has made a rename already, so that only its stored dependants are left to follow. */
export function isRenamedInCode(catalog: Catalog, rename: Rename): boolean {
  const made = renameInCode(catalog, placeOfRename(rename, rename.from));
  const isSame = made?.type === rename.type && made.part === rename.part && made.to === rename.to;
  return isSame && !exists(catalog, rename) && exists(catalog, rename, rename.to);
}

export const isFollowable = (catalog: Catalog, rename: Rename): boolean =>
  exists(catalog, rename) || isRenamedInCode(catalog, rename);
