import type { RawFinding } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';
import { isShadowedObject } from '../state/own-items';
import type { Slot } from '../state/slot';

/** Code wins, so a stored item of the same name is not served. Diagnostics say so. */
export function storedShadowed(catalog: Catalog, slot: Slot | undefined): RawFinding[] {
  const file = slot && (slot.active ?? slot.draft) && codeClaimOn(catalog, slot.ref);
  if (!slot || file === undefined || isShadowedObject(catalog, slot.ref)) return [];
  const { ref, active } = slot;
  const message = `Code defines this name (${file}), so the stored ${active ? 'item' : 'draft'} is kept but not served.`;
  const hint = `${active ? 'Delete the stored item' : 'Discard the draft'}, or give the name up in code.`;
  return [{ rule: 'stored-shadowed', severity: 'warning', item: ref, path: '', message, hint }];
}
