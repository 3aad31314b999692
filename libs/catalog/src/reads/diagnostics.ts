import { type Fault, identityOf } from '../finding';
import { divergentViews, seenFrom } from '../gate/impact';
import { faultsOf } from '../gate/judge';
import { type ItemRef, itemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import type { Slot } from '../state/slot';

/** Every standing fault. An organization sees its own view; the environment sees every organization's as well. */
export function standingFaults(catalog: Catalog, organizationId?: string): Fault[] {
  return catalog.types.all.flatMap(({ name: type }) => {
    const served = [...catalog.names(type, organizationId)].sort().map((name) => itemRef(type, name, organizationId));
    const slots = catalog
      .slots(type)
      .filter(({ ref }) => organizationId === undefined || (ref.organizationId ?? organizationId) === organizationId);
    const shadowed = slots.flatMap((slot) => shadowing(catalog, slot));
    if (organizationId !== undefined) return [...served.flatMap((ref) => faultsOf(catalog, ref)), ...shadowed];
    const overrides = slots.filter(
      ({ ref, active }) => active && ref.organizationId !== undefined && !catalog.code.item(ref),
    );
    return [
      ...served.flatMap((ref) => faultsEverywhere(catalog, ref)),
      ...overrides.flatMap(({ ref }) => faultsOf(catalog, ref)),
      ...shadowed,
    ];
  });
}

function faultsEverywhere(catalog: Catalog, ref: ItemRef): Fault[] {
  const shared = faultsOf(catalog, ref);
  const local = divergentViews(catalog, ref).flatMap((view) =>
    faultsOf(catalog, view)
      .filter(
        (fault) =>
          fault.item.organizationId === undefined && !shared.some((known) => identityOf(known) === identityOf(fault)),
      )
      .map((fault) => seenFrom(view, fault)),
  );
  return [...shared, ...local];
}

function shadowing(catalog: Catalog, { ref, active, draft }: Slot): Fault[] {
  const file = (active ?? draft) && codeClaimOn(catalog, ref);
  if (file === undefined) return [];
  const message = `Code defines this name (${file}), so the stored ${active ? 'item' : 'draft'} is kept but not served.`;
  const hint = `${active ? 'Delete the stored item' : 'Discard the draft'}, or give the name up in code.`;
  return [{ rule: 'stored-shadowed', severity: 'warning', item: ref, path: '', message, hint }];
}
