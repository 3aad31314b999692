import { type ItemRef, itemRef } from '../item-ref';
import type { Catalog, Served } from '../state/catalog';
import { codeClaimOn, type ServedEntry, servedOrYielded } from '../state/containers';
import { draftPackageOf, type Slot } from '../state/slot';
import { topics } from '../state/topics';

export interface Readable extends ServedEntry {
  readonly draft?: true;
}

export const isEnabled = (catalog: Catalog, { origin, packageId }: Pick<Served, 'origin' | 'packageId'>): boolean =>
  origin === 'code' || packageId === undefined || catalog.package(packageId)?.enabled !== false;

/** What an ordinary read returns. A disabled package's items resolve references, but are not read. */
export function readServed(catalog: Catalog, ref: ItemRef): Readable | undefined {
  const served = servedOrYielded(catalog, ref);
  if (!served || isEnabled(catalog, served)) return served;
  return served.ref.organizationId === undefined ? undefined : readServed(catalog, itemRef(ref.type, ref.name));
}

export function readDraft(catalog: Catalog, ref: ItemRef): Readable | undefined {
  const slot = catalog.slot(ref);
  if (!slot?.draft) return undefined;
  const base = slot.draft.definition;
  return {
    ref: slot.ref,
    base,
    definition: catalog.code.extend(base),
    origin: 'runtime',
    packageId: draftPackageOf(slot),
    draft: true,
  };
}

/** What would be served if the scope's drafts were published. */
export function readPreview(catalog: Catalog, ref: ItemRef): Readable | undefined {
  const draft = codeClaimOn(catalog, ref) === undefined ? readDraft(catalog, ref) : undefined;
  return draft && isEnabled(catalog, draft) ? draft : readServed(catalog, ref);
}

export const draftSlots = (catalog: Catalog): Slot[] =>
  catalog
    .members(topics.drafted)
    .flatMap((ref) => catalog.slot(ref) ?? [])
    .filter(({ draft }) => draft);

/** The items of a type in order of name, with each container replaced by its entries. */
export function listServed(
  catalog: Catalog,
  type: string,
  organizationId: string | undefined,
  preview = false,
): Readable[] {
  const read = preview ? readPreview : readServed;
  const names = catalog.names(type, organizationId);
  for (const { ref } of preview ? draftSlots(catalog) : []) if (ref.type === type) names.add(ref.name);
  const listed = new Map<string, Readable>();
  for (const name of names) {
    const item = read(catalog, itemRef(type, name, organizationId));
    if (item && !item.definition.entries) listed.set(name, item);
    for (const [entryName, entry] of item?.definition.entries ?? []) {
      const ref = itemRef(type, entryName, organizationId);
      const shown = item?.draft
        ? { ...item, ref, base: entry, definition: entry, container: name }
        : read(catalog, ref);
      if (shown) listed.set(entryName, shown);
    }
  }
  return [...listed.keys()].sort().flatMap((name) => listed.get(name) ?? []);
}
