import type { Range } from '@metaledger/expressions';
import { compareText } from '@metaledger/json';
import { itemKey, itemRef, type ItemRef, nameKey, partsIn } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { asIfLive } from '../state/drafts';
import { extendedBy } from '../state/extensions';
import { brokenReference, spanOf } from './broken-reference';
import { findingsOf } from './findings-of';
import { dependantsOf, namesOf } from './impact';
import { resolvingBy, viewpoint } from './viewpoint';

export interface Link extends ItemRef {
  path: string;
  /** Where in the text at that path the name stands, if it is only a part of it. */
  range?: Range;
}

/** Every item that the references of a served item pass through, with the path of each reference. */
export function usesOf(catalog: Catalog, holder: ItemRef): Link[] {
  const served = catalog.served(holder);
  if (!served) return [];
  const view = viewpoint(catalog, holder.organizationId);
  const links = new Map<string, Link>();
  for (const reference of served.definition.references) {
    // A rule that looks deeper stands beside a reference that names the same item.
    if (reference.check && reference.target.type !== 'datasource') continue;
    const [passed, { path }, range] = [[] as ItemRef[], reference, spanOf(reference.ranges)];
    const tracing = resolvingBy(view, (type, name) => {
      if (type !== holder.type || name !== holder.name) passed.push({ type, name });
      return view.resolve(type, name);
    });
    const flaw = brokenReference(tracing, served.ref, reference);
    if (reference.need?.kind === 'option' || (reference.isGuess && flaw)) continue;
    for (const item of passed)
      links.set(`${nameKey(item)} ${path} ${range?.start}`, { ...item, path, ...(range && { range }) });
  }
  return [...links.values()];
}

/** What depends on an item. From the environment, that includes the organizations' items. */
export function referencesTo(catalog: Catalog, target: ItemRef): Link[] {
  if (catalog.types.find(target.type)?.extends) return referencesToFieldsOf(catalog, target);
  const holders = new Map<string, ItemRef>();
  for (const { type, name, organizationId } of dependantsOf(catalog, target)) {
    const holder = itemRef(type, name, target.organizationId ?? organizationId);
    holders.set(itemKey(holder), holder);
  }
  const names = new Set(namesOf(catalog, target).map(nameKey));
  return [...holders.values()]
    .sort((left, right) => compareText(itemKey(left), itemKey(right)))
    .flatMap((holder) => {
      const ref = catalog.served(holder)?.ref ?? holder;
      return usesOf(catalog, holder)
        .filter((link) => names.has(nameKey(link)))
        .map((link) => ({ ...link, ...ref }));
    });
}

/** Others depend on an extension where they would break without it. */
function referencesToFieldsOf(catalog: Catalog, target: ItemRef): Link[] {
  const served = catalog.served(target);
  const object = served && extendedBy(target, served.base);
  if (!object) return [];
  const fields = new Set([...partsIn(served.base.body, 'field').keys()].map((field) => `${object.name}.${field}`));
  const without = asIfLive(catalog, served.ref, undefined);
  const holders = new Map(dependantsOf(catalog, object).map((holder) => [itemKey(holder), holder]));
  return [...holders.values()]
    .sort((left, right) => compareText(itemKey(left), itemKey(right)))
    .flatMap((holder) =>
      findingsOf(without, { ...holder, organizationId: target.organizationId ?? holder.organizationId }),
    )
    .filter((finding) => fields.has(finding.target ?? ''))
    .map(({ item, path, range }) => ({ ...item, path, ...(range && { range }) }));
}
