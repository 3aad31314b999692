import { isObject } from '@metaledger/json';
import { containerObject, itemKey, itemRef, type ItemRef, sharedRef, sourceOf } from '@metaledger/model';
import { namesOf } from '../findings/impact';
import { itemRename, type Rename, Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { extendedBy, shadowedFields } from '../state/extensions';
import { ownItem } from '../state/own-items';
import { topics } from '../state/topics';

/** The renames that come with those that were asked for. */
export const impliedRenames = (catalog: Catalog, asked: readonly Rename[]): Rename[] => [
  ...ofViews(catalog, asked),
  ...asked.flatMap((rename) => ofExtendedObject(catalog, rename)),
];

/** An extension's field is also its object's, unless something else of the same scope has that name. */
function ofExtendedObject(catalog: Catalog, rename: Rename): Rename[] {
  const object = rename.part && extendedBy(rename, catalog.slot(rename)?.active);
  if (!object) return [];
  const served = catalog.served(object);
  const owner = sourceOf(served?.definition.body ?? {}, rename.from)?.organizationId ?? served?.ref.organizationId;
  const isOthers = owner === rename.organizationId && shadowedFields(catalog, rename).includes(rename.from);
  return isOthers ? [] : [{ ...object, part: 'field', from: rename.from, to: rename.to }];
}

/** The names that are built from a renamed object's: its views, such as `deal.all`, and its container of views. */
function ofViews(catalog: Catalog, asked: readonly Rename[]): Rename[] {
  const [known, implied] = [new Renames(asked), new Map<string, Rename>()];
  for (const object of asked.filter(({ type, part }) => type === 'object' && !part)) {
    for (const name of viewNamesOf(catalog, object)) {
      const view = itemRef('view', name, object.organizationId);
      if (`${name}.`.startsWith(`${object.from}.`) && known.nameOf(view) === undefined)
        implied.set(itemKey(view), itemRename(view, object.to + name.slice(object.from.length)));
    }
  }
  return [...implied.values()];
}

function viewNamesOf(catalog: Catalog, object: ItemRef): string[] {
  const { organizationId } = object;
  const inner = ownItem(catalog, object)?.body.listViews;
  // An organization's copy of the environment's view is about the environment's object.
  const isOwn = (view: ItemRef): boolean => organizationId === undefined || !catalog.served(sharedRef(view));
  const views = catalog.holders(topics.referringTo(object), organizationId).filter((holder) => {
    const body = holder.type === 'view' && isOwn(holder) ? catalog.served(holder)?.base.body : undefined;
    return body && (containerObject(body) ?? body.name) === object.name;
  });
  return [
    ...views.flatMap((view) => namesOf(catalog, view).map(({ name }) => name)),
    ...Object.keys(isObject(inner) ? inner : {}).map((key) => `${object.name}.${key}`),
  ];
}
