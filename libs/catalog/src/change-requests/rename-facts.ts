import { itemKey } from '@metaledger/model';
import type { Renamed } from '../edits/proposal';
import { isFollowable } from '../identity/code-renames';
import { compose, type Rename, sourceKey } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ChangeEvent } from './change-events';
import type { ChangeRequest } from './change-requests';
import { factsKeeping, followKept, keep } from './kept-renames';
import { mergeConflict } from './merge-conflict';
import type { Merge } from './preview';

/** A change request's preview, before a command and after it. */
export interface Previews {
  preview: Catalog;
  after: Catalog;
}

/** Whether a preview has an item under neither of the names of its rename. It is then simply deleted. */
export const isDeletedIn = (after: Catalog, rename: Rename): boolean =>
  !rename.part && [rename.from, rename.to].every((name) => !after.slot({ ...rename, name })?.active);

/** Adds renames, which are in the names of a preview, to those that a change request keeps.  */
export function* renameFacts(
  catalog: Catalog,
  request: ChangeRequest,
  { renamed: earlier, merged }: Merge,
  added: readonly Rename[],
  { preview, after }: Previews,
): Steps<{ renamed: Renamed; facts: Fact<ChangeEvent>[] }> {
  // The edits are about to start again from what is live, which would hide their conflicts.
  const conflict = mergeConflict(merged) ?? earlier.refusal;
  if (conflict) throw conflict;
  const composed = compose(earlier.asked, added, earlier.renames.all);
  const deleted = new Set(composed.filter((rename) => isDeletedIn(after, rename)).map(sourceKey));
  const wasRevived = request.allRenames().filter(({ revives }) => revives);
  const revived = new Set(
    [...wasRevived, ...added.filter((rename) => !rename.part && !isFollowable(preview, rename))].map(sourceKey),
  );
  // What only the change request has is simply edited.
  const isStored = (rename: Rename): boolean => isFollowable(catalog, rename) || revived.has(sourceKey(rename));
  const renames = keep(
    catalog,
    composed.filter((rename) => isStored(rename) && !deleted.has(itemKey(rename))),
  );
  const renamed = yield* followKept(catalog, renames);
  if (renamed.refusal) throw renamed.refusal;
  return { renamed, facts: factsKeeping(request, renames) };
}
