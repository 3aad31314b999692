import { type Fact, isItemEvent, isPackageEvent } from '../events/events';
import type { Verdict } from '../gate/gate';
import { itemKey, itemRef, type ItemRef, refOf } from '../item-ref';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest, Holding } from '../state/change-request';
import type { Steps } from '../steps';
import { holdingOf, isSameHolding, PACKAGE } from './holdings';
import { mergeEdit, nextBase } from './merge-edit';

/** The events that keep in a change request what a command did to its preview, which is now `after`. */
export function* editFacts(
  catalog: Catalog,
  request: ChangeRequest,
  command: string,
  { facts, after }: Verdict,
): Steps<Fact[]> {
  const touched = facts.flatMap(({ event }): ItemRef[] =>
    isItemEvent(event) ? [refOf(event)] : isPackageEvent(event) ? [itemRef(PACKAGE, event.packageId)] : [],
  );
  const kept: Fact[] = [];
  let count = request.edits.size;
  for (const [key, ref] of new Map(touched.map((one) => [itemKey(one), one]))) {
    const [edit, own, about] = [request.edits.get(key), holdingOf(after, ref), { ...request.id, ...ref }];
    const base = edit ? nextBase(edit, mergeEdit(catalog, edit)) : holdingOf(catalog, ref);
    if (isSameHolding(base, own)) {
      kept.push({ event: { event: 'ChangeItemDropped', ...about } });
      continue;
    }
    if (!isSameHolding(base, edit?.base ?? {}))
      kept.push({ event: { event: 'ChangeEditStarted', ...about, ...keysFor(base) }, definition: base.definition });
    kept.push({ event: { event: 'ChangeEdited', ...about, ...keysFor(own), command }, definition: own.definition });
    if (!edit && ++count > LIMITS.bundleItems)
      throw new Refusal('PAYLOAD_TOO_LARGE', 'The change would have more items than the limit of 50,000.');
    yield;
  }
  return kept;
}

const keysFor = ({ definition, packageId }: Holding): { hash?: string; packageId?: string } => ({
  ...(definition && { hash: definition.hash }),
  packageId,
});
