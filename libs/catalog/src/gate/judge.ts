import type { Definition } from '../definition';
import type { Fault, Flaw } from '../finding';
import { type ItemRef, itemRef, quote } from '../item-ref';
import type { Catalog } from '../state/catalog';
import type { Probe, Reference } from '../types/metadata-type';

/** The catalog as one organization, or the environment, resolves names in it. */
export interface Viewpoint {
  readonly catalog: Catalog;
  readonly organizationId: string | undefined;
  resolve(type: string, name: string): Definition | undefined;
}

export const viewpoint = (catalog: Catalog, organizationId: string | undefined): Viewpoint => ({
  catalog,
  organizationId,
  resolve: (type, name) => catalog.served(itemRef(type, name, organizationId))?.definition,
});

/** The faults of whatever is served under a name, in the organization that `ref` gives. */
export function faultsOf(catalog: Catalog, ref: ItemRef, view = viewpoint(catalog, ref.organizationId)): Fault[] {
  const served = catalog.served(ref);
  if (!served) return [];
  const faults: Fault[] = served.definition.flaws.map((flaw) => ({ ...flaw, item: served.ref }));
  for (const reference of served.definition.references) {
    const flaw = follow(view, served.ref, reference);
    if (flaw) faults.push({ ...flaw, item: served.ref });
  }
  return faults;
}

export function follow(view: Viewpoint, holder: ItemRef, reference: Reference): Flaw | undefined {
  const { target, need, rule, path, severity, refusesDraft, pathInTarget } = reference;
  const probe: Probe = (type, name, wanted) => {
    const definition = view.resolve(type, name);
    return definition?.wellFormed ? definition.type.lacks?.(definition.body, wanted, probe) : undefined;
  };
  const gap = need ? probe(target.type, target.name, need) : absence(view, holder, target);
  return gap && { rule, path, severity, refusesDraft, pathInTarget, ...gap };
}

function absence(view: Viewpoint, holder: ItemRef, { type, name }: ItemRef): Omit<Flaw, 'rule' | 'path'> | undefined {
  if (view.resolve(type, name)) return undefined;
  const { catalog, organizationId } = view;
  const targetType = catalog.types.find(type);
  if (targetType?.providedByHost?.(name)) return undefined;
  return {
    target: `${type}/${name}`,
    missing: { type, name },
    message: `The ${holder.type} ${quote(holder.name)} names the ${type} ${quote(name)}, which does not resolve.`,
    hint: targetType?.remedy ?? `Save or publish the ${type} first, or in the same command, or remove the reference.`,
    misspelling: { name, among: () => catalog.names(type, organizationId) },
  };
}
