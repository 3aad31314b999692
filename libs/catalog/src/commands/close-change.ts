import { demand, type Requester } from '../caller';
import { endingOf, recording } from '../changes/notes';
import { requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import type { Catalog } from '../state/catalog';

export interface CloseChange {
  kind: 'closeChange';
  id: ChangeId;
}

/** A publisher may close any change request, and an author those that it opened or edited. */
export function proposeCloseChange(catalog: Catalog, { id }: CloseChange, { caller }: Requester): Proposal {
  demand(caller, 'draft');
  const request = requireOpen(catalog, id);
  if (request.opened.actor !== caller.name && !request.authors.includes(caller.name)) demand(caller, 'publish');
  return recording(endingOf(request, 'ChangeClosed'));
}
