import { partsIn } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { ownItem } from '../state/own-items';
import { codeRenameAt, placeOfRename } from './identity-events';
import type { Rename } from './renames';

/** What code has made of a name, through all its renames. */
export function renameInCode(catalog: Catalog, place: string): Rename | undefined {
  const first = codeRenameAt(catalog, place);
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
