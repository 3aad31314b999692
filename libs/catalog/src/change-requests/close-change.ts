import { demand, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { ChangeEvent, ChangeId } from './change-events';
import { requireOpen } from './change-requests';
import { endingOf, recording } from './notes';

export interface CloseChange {
  kind: 'closeChange';
  id: ChangeId;
}

/** A publisher may close any change request, and an author those that it opened or edited. */
export function proposeCloseChange(
  catalog: Catalog,
  { id }: CloseChange,
  { caller }: Requester,
): Proposal<ChangeEvent> {
  demand(caller, 'draft');
  const request = requireOpen(catalog, id);
  if (request.opened.actor !== caller.name && !request.authors.includes(caller.name)) demand(caller, 'publish');
  return recording(endingOf(request, 'ChangeClosed'));
}
