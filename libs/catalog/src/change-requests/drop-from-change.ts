import { itemKey, type ItemRef } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import { Renames, targetKey } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { admitChange, admitEdit } from './authorization';
import type { ChangeEvent, ChangeId } from './change-events';
import { factsKeeping } from './kept-renames';
import { recording } from './notes';

export interface DropFromChange {
  kind: 'dropFromChange';
  id: ChangeId;
  ref: ItemRef;
}

/** An item that the change request renames can be named either way. Its renames go with its edit. */
export function* proposeDropFromChange(
  catalog: Catalog,
  { id, ref }: DropFromChange,
  { caller }: Requester,
): Steps<Proposal<ChangeEvent>> {
  const { request, facts: catchingUp } = yield* admitChange(catalog, id, ref, caller);
  const renames = request.allRenames();
  const arrival = renames.find((rename) => !rename.part && targetKey(rename) === itemKey(ref));
  const isNewcomer = request.edits.has(itemKey(ref)) && new Renames(renames).nameOf(ref) !== undefined;
  const source = arrival ?? (isNewcomer ? undefined : request.renames.get(itemKey(ref))?.[0]);
  const edited = source ? { ...ref, name: new Renames(renames).nameOf(source) ?? ref.name } : ref;

  const facts = source
    ? factsKeeping(
        request,
        renames.filter((rename) => itemKey(rename) !== itemKey(source)),
      )
    : [];
  if (source && !request.edits.has(itemKey(edited))) return recording(...catchingUp, ...facts);
  admitEdit(catalog, request, edited, caller);
  return recording(...catchingUp, ...facts, { event: { event: 'ChangeItemDropped', ...id, ...edited } });
}
