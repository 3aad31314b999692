import { quote } from '@metaledger/json';
import { type ItemRef, itemRef, Refusal, sharedRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { containersYielding } from '../state/containers';
import { nameInCode } from './code-renames';
import { identityOfItem, itemNames } from './identities';

export const namesEverOf = (catalog: Catalog, ref: ItemRef): string[] =>
  itemNames(catalog, ref).namesOf(identityOfItem(catalog, ref));

/** The name that an item has now, if it has given this one up and nothing has taken it. */
export function presentName(catalog: Catalog, ref: ItemRef): string | undefined {
  if (catalog.served(ref)) return undefined;
  const left = [ref, sharedRef(ref)].map((one) => catalog.slot(one)).find((slot) => slot?.renamedTo)?.ref;
  if (!left) return nameInCode(catalog, { ...sharedRef(ref), from: ref.name }) ?? nameOfEntry(catalog, ref);
  const names = itemNames(catalog, left);
  return names
    .bearersOf(ref.name)
    .flatMap((identity) => names.nameOf(identity) ?? [])
    .find((name) => catalog.slot({ ...left, name })?.active);
}

/** A container's entry has no events of its own, and goes with its object. */
function nameOfEntry(catalog: Catalog, ref: ItemRef): string | undefined {
  const [object = '', key] = ref.name.split('.');
  const present =
    ref.type === 'view' && key !== undefined
      ? presentName(catalog, itemRef('object', object, ref.organizationId))
      : undefined;
  const name = present === undefined ? undefined : `${present}.${key ?? ''}`;
  return name !== undefined && containersYielding(catalog, { ...ref, name }).length > 0 ? name : undefined;
}

/** The refusal for a name that nothing has. It says where a renamed item is. */
export function absent(catalog: Catalog, ref: ItemRef, message: string): Refusal {
  const renamedTo = presentName(catalog, ref);
  if (renamedTo === undefined) return new Refusal('RESOURCE_NOT_FOUND', message);
  return Object.assign(new Refusal('RESOURCE_NOT_FOUND', `${message} It was renamed to ${quote(renamedTo)}.`), {
    renamedTo,
  });
}
