import { quote, sameJson, type Side } from '@metaledger/json';
import { describeItem, type ItemRef, Refusal } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { admitChange, admitEdit } from './authorization';
import type { ChangeEvent, ChangeId } from './change-events';
import { factOfResolution } from './kept-edits';
import { mergeEdit } from './merge-edit';
import { recording } from './notes';

export interface ResolveConflict {
  kind: 'resolveConflict';
  id: ChangeId;
  ref: ItemRef;
  path: string;
  take: Side;
  /** The live value that the caller decided against, or null for none. */
  seen?: unknown;
}

export function* proposeResolveConflict(
  catalog: Catalog,
  command: ResolveConflict,
  { caller }: Requester,
): Steps<Proposal<ChangeEvent>> {
  const { id, ref, path, take, seen } = command;
  const { request, renamed, facts } = yield* admitChange(catalog, id, ref, caller);
  const edit = admitEdit(catalog, request, ref, caller);
  const { conflicts } = mergeEdit(renamed.after, edit);
  const conflict = conflicts.find((one) => one.path === path);
  if (!conflict) throw new Refusal('RESOURCE_NOT_FOUND', `The ${describeItem(ref)} has no conflict at ${quote(path)}.`);
  if (seen !== undefined && !sameJson(seen, conflict.live ?? null)) {
    const message = `The live value of the ${describeItem(ref)} at ${quote(path)} has changed. Look at the conflict again.`;
    throw new Refusal('METADATA_CONFLICT', message);
  }
  if (conflict.take === take) return recording();
  return recording(...facts, factOfResolution(catalog, id, ref, { ...conflict, take }));
}
