import { itemRef, partsIn } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { ownItem } from '../state/own-items';
import { isInCode, itemNames, partNames, wholeOf } from './identities';
import type { Rename } from './renames';

/** What code has made of a name that nothing has now. */
export function nameInCode(catalog: Catalog, rename: Omit<Rename, 'to'>): string | undefined {
  const { type, name, part, from } = rename;
  const ref = itemRef(type, name);
  if (rename.organizationId !== undefined || exists(catalog, { ...rename, to: '' })) return undefined;
  const names = part ? partNames(catalog, wholeOf(catalog, ref, undefined), part) : itemNames(catalog, ref);
  const isCoded = (to: string): boolean =>
    part ? isInCode(catalog, ref, part, to) : catalog.code.item({ type, name: to }) !== undefined;
  return names
    .bearersOf(from)
    .flatMap((identity) => names.nameOf(identity) ?? [])
    .find(isCoded);
}

/** Whether what a rename starts from, or with `name` something else of its kind, exists in that very scope. */
export function exists(catalog: Catalog, rename: Rename, name = rename.from): boolean {
  const item = ownItem(catalog, rename.part ? rename : { ...rename, name });
  return item !== undefined && (!rename.part || partsIn(item.body, rename.part).has(name));
}

/** Whether code has made a rename already, so that only its stored dependants are left to follow. */
export const isRenamedInCode = (catalog: Catalog, rename: Rename): boolean => nameInCode(catalog, rename) === rename.to;

export const isFollowable = (catalog: Catalog, rename: Rename): boolean =>
  exists(catalog, rename) || isRenamedInCode(catalog, rename);
