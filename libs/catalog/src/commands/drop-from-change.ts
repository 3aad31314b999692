import { authorizeChange, type Requester } from '../caller';
import { admitEdit } from '../changes/authorization';
import { recording } from '../changes/notes';
import { requireOpen } from '../changes/preview';
import { factsKeeping } from '../changes/rename-facts';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { itemKey, type ItemRef } from '../item-ref';
import { Renames, targetKey } from '../renames/renames';
import type { Catalog } from '../state/catalog';

export interface DropFromChange {
  kind: 'dropFromChange';
  id: ChangeId;
  ref: ItemRef;
}

/** An item that the change request renames can be named either way. Its renames go with its edit. */
export function proposeDropFromChange(catalog: Catalog, { id, ref }: DropFromChange, { caller }: Requester): Proposal {
  authorizeChange(caller, ref, false, false);
  const request = requireOpen(catalog, id);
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
  if (source && !request.edits.has(itemKey(edited))) return recording(...facts);
  admitEdit(catalog, id, edited, caller);
  return recording(...facts, { event: { event: 'ChangeItemDropped', ...id, ...edited } });
}
