import type { RawFinding } from '@metaledger/model';
import { isBehind } from '../organizations/copies';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';

/** Diagnostics list an organization's copy whose original has changed since it was made. */
export function copyBehind(catalog: Catalog, slot: Slot | undefined): RawFinding[] {
  if (!slot || !isBehind(catalog, slot)) return [];
  const { type, name } = slot.ref;
  const message = `The environment's ${type} has changed since this copy was made.`;
  const hint = `Merge that change in with POST /meta/${type}/${name}/rebase, or delete the copy.`;
  return [{ rule: 'copy-behind', severity: 'warning', item: slot.ref, path: '', message, hint }];
}
