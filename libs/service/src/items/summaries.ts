import {
  addTo,
  type Catalog,
  type Fault,
  isError,
  isObject,
  itemKey,
  type ItemRef,
  itemRef,
  readDraft,
  readServed,
} from '@metaledger/catalog';
import type { Summary } from '../replies';

/** A label may be a map of locales. */
export function labelOf(label: unknown): string | undefined {
  const [text] = isObject(label) ? [label.en ?? Object.values(label)[0]] : [label];
  return typeof text === 'string' ? text : undefined;
}

/** Each item as one scope sees it; the environment also lists the organizations' items. `unserved` adds drafts and disabled items. */
export function summarize(
  catalog: Catalog,
  organizationId: string | undefined,
  faults: readonly Fault[],
  unserved: boolean,
): Summary[] {
  const faultsByItem = new Map<string, Fault[]>();
  for (const fault of faults) addTo(faultsByItem, itemKey(fault.item), fault);

  const summaryOf = (ref: ItemRef): Summary[] => {
    const served = readServed(catalog, ref);
    const draft = unserved ? readDraft(catalog, ref) : undefined;
    const isOwn = organizationId !== undefined || served?.ref.organizationId === ref.organizationId;
    const hidden = unserved && catalog.slot(ref)?.active ? catalog.served(ref) : undefined;
    const item = (isOwn ? served : undefined) ?? hidden ?? draft;
    if (!item) return [];
    const found = faultsByItem.get(itemKey(item.ref)) ?? [];
    const errors = found.filter(isError).length;
    const { origin, packageId, definition } = item;
    const shadowed = found.some(({ rule }) => rule === 'stored-shadowed');
    return [
      {
        ...item.ref,
        label: labelOf(definition.body.label),
        origin,
        packageId,
        served: item === served,
        draft: draft !== undefined,
        shadowed,
        errors,
        warnings: found.length - errors,
      },
    ];
  };

  return catalog.types.all.flatMap(({ name: type }) => {
    const refs = [...[...catalog.code.ofType(type)], ...catalog.slots(type)].map(({ ref }) =>
      organizationId === undefined ? ref : itemRef(type, ref.name, organizationId),
    );
    const byKey = new Map(refs.map((ref) => [itemKey(ref), ref]));
    return [...byKey.keys()].sort().flatMap((key) => summaryOf(byKey.get(key) ?? { type, name: key }));
  });
}
