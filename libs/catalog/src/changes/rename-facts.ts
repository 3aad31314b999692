import type { Fact } from '../events/events';
import { addTo } from '../grouping';
import { itemKey, parseItemKey } from '../item-ref';
import { sameJson } from '../json/json';
import { follow, type Renamed } from '../renames/follow';
import { compose, type Rename } from '../renames/renames';
import { mergeConflict } from '../rules/merge-conflict';
import { Catalog } from '../state/catalog';
import { ChangeRequest } from '../state/change-request';
import { isFollowable } from '../state/code-renames';
import type { Steps } from '../steps';
import type { Merge } from './preview';

/** Adds renames, which are in the names of a preview, to those that a change request keeps. */
export function* renameFacts(
  catalog: Catalog,
  request: ChangeRequest,
  { renamed: earlier, merged }: Merge,
  added: readonly Rename[],
): Steps<{ renamed: Renamed; facts: Fact[] }> {
  // The edits are about to start again from what is live, which would hide their conflicts.
  const conflict = mergeConflict(merged) ?? earlier.refusal;
  if (conflict) throw conflict;
  // What only the change request has is simply edited.
  const renames = compose(earlier.asked, added, earlier.renames.all).filter((rename) => isFollowable(catalog, rename));
  const renamed = yield* follow(catalog, renames);
  if (renamed.refusal) throw renamed.refusal;
  return { renamed, facts: factsKeeping(request, renames) };
}

/** The events after which a change request has exactly these renames. */
export function factsKeeping(request: ChangeRequest, renames: readonly Rename[]): Fact[] {
  const byItem = new Map<string, Rename[]>([...request.renames.keys()].map((key) => [key, []]));
  for (const rename of renames) addTo(byItem, itemKey(rename), rename);
  return [...byItem]
    .filter(([key, own]) => !sameJson(own, request.renames.get(key)))
    .map(([key, own]) => ({
      event: {
        event: 'ChangeRenamed',
        ...request.id,
        ...parseItemKey(key),
        renames: own.map(({ part, from, to }) => ({ ...(part && { part }), from, to })),
      },
    }));
}
