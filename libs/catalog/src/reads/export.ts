import { addTo, compareText, type JsonObject } from '@metaledger/json';
import { itemKey, type ItemRef, listIdentities, pluralOf } from '@metaledger/model';
import { lastStepOf } from '../identity/names';
import { statedIdentities } from '../identity/stated';
import { isEnabled, packageIdsOf, packageOf } from '../packages/package';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import { isShadowedObject } from '../state/own-items';
import type { Served } from '../state/served';

export interface Selection {
  /** Only the environment's items and this organization's. Without it, every organization's. */
  organizationId?: string;
  /** Leaves out every organization's items. */
  environmentOnly?: boolean;
  includeCode?: boolean;
  excludeTypes?: readonly string[];
  /** Leaves out the items of disabled packages. */
  servedOnly?: boolean;
}

interface Exportable extends Pick<Served, 'ref' | 'base' | 'packageId'> {
  /** Marks an item of the environment as such, so that applying it in an organization does not copy it there. */
  pinned?: boolean;
}

/** The active items, less the shadowed ones, in an order that depends on nothing but their identities. */
export function activeItems(
  catalog: Catalog,
  { organizationId, environmentOnly, includeCode, excludeTypes = [], servedOnly }: Selection,
): Exportable[] {
  const stored = catalog.slots().flatMap(({ ref, active, packageId }) => {
    const visible =
      (organizationId === undefined && !environmentOnly) || (ref.organizationId ?? organizationId) === organizationId;
    if (servedOnly && !isEnabled(catalog, { origin: 'runtime', packageId })) return [];
    const isShadowed = codeClaimOn(catalog, ref) !== undefined || isShadowedObject(catalog, ref);
    return active && visible && !isShadowed ? [{ ref, base: active, packageId }] : [];
  });
  const coded = includeCode
    ? catalog.code.items.map(({ ref, definition, packageId }) => ({ ref, base: definition, packageId }))
    : [];
  return [...coded, ...stored]
    .filter(({ ref }) => !excludeTypes.includes(ref.type))
    .map((item) => ({ item, key: itemKey(item.ref) }))
    .sort((left, right) => compareText(left.key, right.key))
    .map(({ item }) => (organizationId === undefined ? item : { ...item, pinned: true }));
}

/** A body's text with keys added at its end, which spares parsing it. */
export function annotate(text: string, keys: JsonObject): string {
  const added = JSON.stringify(keys);
  return added === '{}' ? text : `${text.slice(0, -1)},${added.slice(1)}`;
}

/** A bundle's JSON text, an item at a time. `head` is what comes before the items: `{packages}` or `{manifest}`. */
function* bundleParts(head: JsonObject, items: readonly Exportable[], withPackage = true): Generator<string> {
  const lists = new Map<string, Exportable[]>();
  for (const item of items) addTo(lists, item.ref.type, item);
  yield JSON.stringify(head).slice(0, -1);
  for (const [type, list] of lists) {
    for (const [at, { ref, base, packageId, pinned }] of list.entries()) {
      const keys = {
        _packageId: withPackage ? packageId : undefined,
        _organizationId: ref.organizationId ?? (pinned ? null : undefined),
      };
      yield (at === 0 ? `,"${pluralOf(type)}":[` : ',') + annotate(base.text, keys);
    }
    yield ']';
  }
  yield '}';
}

export const bundleText = (...args: Parameters<typeof bundleParts>): string => [...bundleParts(...args)].join('');

/** The catalog as it is now, as the parts of a bundle that `apply` accepts. */
export function exportCatalog(catalog: Catalog, selection: Selection): Iterable<string> {
  const rows = packageIdsOf(catalog).flatMap((id) => packageOf(catalog, id) ?? []);
  const packages = rows.filter(({ writable }) => writable || selection.includeCode).map(({ manifest }) => manifest);
  const items = activeItems(catalog, selection);
  return bundleParts({ packages, identities: identitiesOf(catalog, items) }, items);
}

export function exportPackage(catalog: Catalog, id: string, selection: Selection): Iterable<string> {
  const items = activeItems(catalog, { ...selection, includeCode: true }).filter(({ packageId }) => packageId === id);
  return bundleParts(
    { manifest: packageOf(catalog, id)?.manifest, identities: identitiesOf(catalog, items) },
    items,
    false,
  );
}

/** The list is there even if it is empty, which says that no item has another identity than its name. */
const identitiesOf = (catalog: Catalog, items: readonly Exportable[]): ItemRef[] =>
  lastStepOf(catalog)
    ? listIdentities(items.map(({ ref, base }) => ({ ref, identities: statedIdentities(catalog, ref, base) })))
    : [];
