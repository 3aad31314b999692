import { quote } from '@metaledger/json';
import { Refusal } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import { authorizeAll } from './authorization';
import type { ChangeEvent, ChangeId } from './change-events';
import { type ChangeRequest, requireOpen } from './change-requests';
import { assertLength, assertRoomFor, noteOf, recording, remarking } from './notes';

export interface ApproveChange {
  kind: 'approveChange';
  id: ChangeId;
  digest: string;
  message?: string;
}

export function proposeApproveChange(
  catalog: Catalog,
  command: ApproveChange,
  { caller }: Requester,
): Proposal<ChangeEvent> {
  const { id, digest, message } = command;
  demand(caller, 'publish');
  const request = requireOpen(catalog, id);
  authorizeAll(catalog, request, caller, true);
  if (request.authors.includes(caller.name))
    throw new Refusal(
      'FORBIDDEN',
      `${quote(caller.name)} is an author of this change, so somebody else must approve it.`,
    );
  assertReviewed(request, digest);
  if (!message && request.approvers(digest).includes(caller.name)) return recording();
  assertRoomFor('approvals', request);
  assertLength('message', message);
  const definition = message ? noteOf(catalog, { message }) : undefined;
  return remarking(id, {
    event: { event: 'ChangeApproved', ...id, digest, ...(definition && { hash: definition.hash }) },
    definition,
  });
}

export function assertReviewed(request: ChangeRequest, digest: string | undefined): void {
  if (digest !== undefined && digest !== request.digest())
    throw new Refusal(
      'METADATA_CONFLICT',
      "That is not the change's present digest. If it has been edited since, review it again.",
    );
}
