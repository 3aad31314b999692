import { type ItemRef, refOf } from '@metaledger/model';
import type { ChangeRequest } from '../change-requests/change-requests';
import { editsOf, type Merge, previewOf } from '../change-requests/preview';
import { isItemEvent } from '../edits/item-events';
import type { AccessChange } from '../permissions/access-change';
import { accessChanges, decidesAccess } from '../permissions/access-changes';
import { asIfLive } from '../state/drafts';
import type { Steps } from '../state/steps';
import type { Decision } from './catalog.aggregate';
import type { CatalogFact } from './events';

/** What a decision does to access. A draft counts as if it went live. */
export function accessChangesOf({ effects, before, after }: Decision): Steps<AccessChange[]> {
  const changed: ItemRef[] = [];
  let live = after;
  for (const { event, definition } of effects) {
    if (!isItemEvent(event) || event.event === 'DraftDiscarded') continue;
    changed.push(refOf(event));
    if (event.event === 'DraftSaved' && !event.setAside) live = asIfLive(after, refOf(event), definition);
  }
  return accessChanges(before, live, effects.some(switchesPackage) ? undefined : changed);
}

/** What a change request's merge does to access, whether or not the gate would let it pass. */
export function* accessChangesOfMerge(
  request: ChangeRequest,
  merge: Pick<Merge, 'renamed' | 'merged'>,
): Steps<AccessChange[]> {
  const { edits, facts } = editsOf(merge.merged);
  const changed = facts.some(switchesPackage) ? undefined : edits.map(({ ref }) => ref);
  if (changed?.some(decidesAccess) === false) return [];
  return yield* accessChanges(merge.renamed.after, yield* previewOf(request, merge), changed);
}

const switchesPackage = ({ event }: CatalogFact): boolean =>
  event.event === 'PackageEnabled' || event.event === 'PackageDisabled';
