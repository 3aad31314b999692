import { addTo, sameJson } from '@metaledger/json';
import { itemKey, type ItemRef, parseItemKey } from '@metaledger/model';
import type { Renamed } from '../edits/proposal';
import { exists, isFollowable } from '../identity/code-renames';
import { type Rename, Renames } from '../identity/renames';
import { follow } from '../renames/follow';
import { holdersOfNewName } from '../renames/new-name-taken';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ChangeEvent, KeptRename } from './change-events';
import type { ChangeRequest } from './change-requests';
import { renameStale } from './rename-stale';

export function keep(catalog: Catalog, renames: readonly Rename[]): KeptRename[] {
  const all = new Renames(renames);
  return renames.map(({ type, name, organizationId, part, from, to }) => {
    const rename = {
      type,
      name,
      ...(organizationId !== undefined && { organizationId }),
      ...(part && { part }),
      from,
      to,
    };
    return {
      ...rename,
      ...(holdersOfNewName(catalog, all, rename).length > 0 && { replaces: true }),
      ...(!isFollowable(catalog, rename) && { revives: true }),
    };
  });
}

/** Follows those of a change request's renames that still have their subject. If its new name is there already, nothing is left to do. */
export function* followKept(catalog: Catalog, kept: readonly KeptRename[]): Steps<Renamed> {
  const hasSubject = (rename: KeptRename): boolean => rename.revives ?? isFollowable(catalog, rename);
  const isDone = (rename: Rename): boolean => !exists(catalog, rename) && exists(catalog, rename, rename.to);
  const stale = kept.find((rename) => !hasSubject(rename) && !isDone(rename));
  const renamed = yield* follow(
    catalog,
    kept.filter(hasSubject),
    (holder, rename: KeptRename) => rename.replaces === true && holder.organizationId === rename.organizationId,
  );
  return stale ? { ...renamed, refusal: renameStale(stale) } : renamed;
}

/** The events after which a change request has exactly these renames. */
export function factsKeeping(request: ChangeRequest, renames: readonly KeptRename[]): Fact<ChangeEvent>[] {
  const byItem = new Map<string, KeptRename[]>([...request.renames.keys()].map((key) => [key, []]));
  for (const rename of renames) addTo(byItem, itemKey(rename), rename);
  return [...byItem]
    .filter(([key, own]) => !sameJson(own.map(keysOf), request.renames.get(key)?.map(keysOf)))
    .map(([key, own]) => ({
      event: {
        event: 'ChangeRenamed',
        ...request.id,
        ...parseItemKey(key),
        renames: own.map(keysOf),
      },
    }));
}

const keysOf = ({ part, from, to, replaces, revives }: KeptRename): Omit<KeptRename, keyof ItemRef> => ({
  part,
  from,
  to,
  replaces,
  revives,
});
