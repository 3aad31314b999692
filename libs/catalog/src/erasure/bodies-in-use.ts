import { quote } from '@metaledger/json';
import { describeItem } from '@metaledger/model';
import { changeRequestOf, openChangeRequestsOf } from '../change-requests/change-requests';
import type { Catalog } from '../state/catalog';
import type { BodyCopy } from './body-copy';

/** Why each of these bodies is still needed, if it is, by its hash. `deployed` has the hashes of other nodes' code. */
export function bodiesInUse(
  catalog: Catalog,
  copies: readonly BodyCopy[],
  deployed: ReadonlySet<string>,
): Map<string, string> {
  const wanted = new Set(copies.map(({ hash }) => hash));
  const reasons = new Map<string, string>();
  const note = (hash: string | undefined, reason: () => string): void => {
    if (hash !== undefined && wanted.has(hash) && !reasons.has(hash)) reasons.set(hash, reason());
  };
  const slots = [...new Set(copies.map(({ ref }) => ref.type))].flatMap((type) => catalog.slots(type));
  for (const { ref, active, draft } of slots) {
    note(active?.hash, () => `is the active body of the ${describeItem(ref)}`);
    note(draft?.definition.hash, () => `is the draft of the ${describeItem(ref)}`);
  }
  for (const { ref, active, draft, copiedFrom } of slots) {
    for (const base of [active && copiedFrom, draft?.copiedFrom])
      note(base, () => `is the base of the ${describeItem(ref)}, until that is rebased or deleted`);
  }
  for (const { ref, copiedFrom } of openChangeRequestsOf(catalog).flatMap(({ edits }) => [...edits.values()]))
    note(copiedFrom, () => `is the base of the ${describeItem(ref)} in an open change`);
  for (const { hash, quotes, change } of copies) {
    if (!change || changeRequestOf(catalog, change)?.status !== 'open') continue;
    for (const held of [hash, quotes]) note(held, () => `is in the open change ${quote(change.change)}`);
  }
  for (const hash of [...deployed, ...catalog.code.items.map(({ definition }) => definition.hash)])
    note(hash, () => 'is in the code that is deployed');
  return reasons;
}
