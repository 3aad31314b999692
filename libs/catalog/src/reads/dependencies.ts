import { dependantsOf } from '../gate/impact';
import { viewpoint } from '../gate/viewpoint';
import { itemKey, type ItemRef, itemRef, nameKey } from '../item-ref';
import { compareText } from '../json/json';
import { brokenReference } from '../rules/broken-reference';
import type { Catalog } from '../state/catalog';

export interface Link extends ItemRef {
  path: string;
}

/** Every item that the references of a served item pass through, with the path of each reference. */
export function usesOf(catalog: Catalog, holder: ItemRef): Link[] {
  const served = catalog.served(holder);
  if (!served) return [];
  const view = viewpoint(catalog, holder.organizationId);
  const links = new Map<string, Link>();
  for (const reference of served.definition.references) {
    const resolve: typeof view.resolve = (type, name) => {
      if (type !== holder.type || name !== holder.name)
        links.set(`${type}/${name} ${reference.path}`, { type, name, path: reference.path });
      return view.resolve(type, name);
    };
    brokenReference({ ...view, resolve }, served.ref, reference);
  }
  return [...links.values()];
}

/** What depends on an item. From the environment, that includes the organizations' items. */
export function referencesTo(catalog: Catalog, target: ItemRef): Link[] {
  const holders = new Map<string, ItemRef>();
  for (const { type, name, organizationId } of dependantsOf(catalog, target)) {
    const holder = itemRef(type, name, target.organizationId ?? organizationId);
    holders.set(itemKey(holder), holder);
  }
  return [...holders.values()]
    .sort((left, right) => compareText(itemKey(left), itemKey(right)))
    .flatMap((holder) => {
      const ref = catalog.served(holder)?.ref ?? holder;
      return usesOf(catalog, holder)
        .filter((link) => nameKey(link) === nameKey(target))
        .map(({ path }) => ({ ...ref, path }));
    });
}
