import { quote } from '@metaledger/json';
import { type ItemRef, itemRef, nameKey, Refusal } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { containersYielding } from '../state/containers';
import { topics } from '../state/topics';
import { renameInCode } from './code-renames';

export const namesEverOf = (catalog: Catalog, ref: ItemRef): string[] => [
  ref.name,
  ...(catalog.slot(ref)?.formerNames ?? []),
];

/** The name that an item has now, if it has given this one up and nothing has taken it. */
export function presentName(catalog: Catalog, ref: ItemRef): string | undefined {
  if (catalog.served(ref)) return undefined;
  const inCode = renameInCode(catalog, nameKey(ref))?.to;
  if (inCode !== undefined && catalog.code.item({ ...ref, name: inCode })) return inCode;

  const left = [ref, itemRef(ref.type, ref.name)].map((one) => catalog.slot(one)).find((slot) => slot?.renamedTo);
  if (!left?.renamedTo) return nameOfEntry(catalog, ref);
  const heirs = catalog.members(topics.formerly(left.ref)).flatMap((heir) => {
    const { active, formerNames = [] } = catalog.slot(heir) ?? {};
    return active && formerNames.includes(ref.name) ? [[...formerNames, heir.name]] : [];
  });
  // The name may have been given up twice. The last to leave it went to `renamedTo`.
  return heirs.find((names) => names.includes(left.renamedTo ?? ''))?.at(-1);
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
