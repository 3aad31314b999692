import { type Fault, identityOf } from '../finding';
import { seenFrom } from '../gate/impact';
import { faultsOf } from '../gate/judge';
import { divergentViews } from '../gate/organization-views';
import { type ItemRef, itemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import type { Slot } from '../state/slot';
import { topics } from '../state/topics';
import type { Steps } from '../steps';

/** Every name of a type that code or any organization has used. */
export const allNames = (catalog: Catalog, type: string): string[] =>
  [...new Set([...catalog.code.ofType(type), ...catalog.slots(type)].map(({ ref }) => ref.name))].sort();

/** The organizations' own items and drafts under a name. */
export const overridesOf = (catalog: Catalog, ref: ItemRef): ItemRef[] =>
  catalog.types.find(ref.type)?.perOrganization ? catalog.members(topics.overriding(ref)) : [];

/** Every standing fault. An organization sees its own view; the environment sees every organization's as well. */
export function* standingFaults(catalog: Catalog, organizationId?: string): Steps<Fault[]> {
  const faults: Fault[][] = [];
  for (const { name: type } of catalog.types.all) {
    for (const name of allNames(catalog, type)) {
      faults.push(faultsUnder(catalog, itemRef(type, name, organizationId)));
      yield;
    }
  }
  return faults.flat();
}

/** The same for one name. */
export function faultsUnder(catalog: Catalog, ref: ItemRef): Fault[] {
  const others = ref.organizationId === undefined ? overridesOf(catalog, ref) : [itemRef(ref.type, ref.name)];
  const shadowed = [ref, ...others].flatMap((stored) => shadowing(catalog, catalog.slot(stored)));
  if (ref.organizationId !== undefined) return [...faultsOf(catalog, ref), ...shadowed];
  const overrides = others.filter((own) => catalog.served(own)?.ref.organizationId !== undefined);
  return [...faultsEverywhere(catalog, ref), ...overrides.flatMap((own) => faultsOf(catalog, own)), ...shadowed];
}

function faultsEverywhere(catalog: Catalog, ref: ItemRef): Fault[] {
  const shared = faultsOf(catalog, ref);
  const known = new Set(shared.map(identityOf));
  const local = divergentViews(catalog, ref).flatMap((view) =>
    faultsOf(catalog, view)
      .filter((fault) => fault.item.organizationId === undefined && !known.has(identityOf(fault)))
      .map((fault) => seenFrom(view, fault)),
  );
  return [...shared, ...local];
}

function shadowing(catalog: Catalog, slot: Slot | undefined): Fault[] {
  const file = slot && (slot.active ?? slot.draft) && codeClaimOn(catalog, slot.ref);
  if (!slot || file === undefined) return [];
  const { ref, active } = slot;
  const message = `Code defines this name (${file}), so the stored ${active ? 'item' : 'draft'} is kept but not served.`;
  const hint = `${active ? 'Delete the stored item' : 'Discard the draft'}, or give the name up in code.`;
  return [{ rule: 'stored-shadowed', severity: 'warning', item: ref, path: '', message, hint }];
}
