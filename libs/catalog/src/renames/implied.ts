import { namesOf } from '../gate/impact';
import { itemRef, type ItemRef } from '../item-ref';
import { isObject } from '../json/json';
import { Catalog } from '../state/catalog';
import { topics } from '../state/topics';
import { containerObject } from '../types/view/view-container';
import { itemRename, type Rename, Renames } from './renames';

/** The names that are built from a renamed object's: its views, such as `deal.all`, and its container of views. */
export function impliedRenames(catalog: Catalog, asked: readonly Rename[]): Rename[] {
  const [known, implied] = [new Renames(asked), new Map<string, Rename>()];
  for (const object of asked.filter(({ type, part }) => type === 'object' && !part)) {
    for (const name of viewNamesOf(catalog, object)) {
      const view = itemRef('view', name);
      if (`${name}.`.startsWith(`${object.from}.`) && known.nameOf(view) === undefined)
        implied.set(name, itemRename(view, object.to + name.slice(object.from.length)));
    }
  }
  return [...implied.values()];
}

function viewNamesOf(catalog: Catalog, object: ItemRef): string[] {
  const inner = catalog.served(object)?.definition.body.listViews;
  const views = catalog.holders(topics.referringTo(object)).filter((holder) => {
    const body = holder.type === 'view' ? catalog.served(holder)?.base.body : undefined;
    return body && (containerObject(body) ?? body.name) === object.name;
  });
  return [
    ...views.flatMap((view) => namesOf(catalog, view).map(({ name }) => name)),
    ...Object.keys(isObject(inner) ? inner : {}).map((key) => `${object.name}.${key}`),
  ];
}
