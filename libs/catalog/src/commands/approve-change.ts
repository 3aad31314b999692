import { demand, type Requester } from '../caller';
import { authorizeAll } from '../changes/authorization';
import { assertLength, assertRoomFor, noteOf, recording, remarking } from '../changes/notes';
import { requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { quote } from '../item-ref';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';

export interface ApproveChange {
  kind: 'approveChange';
  id: ChangeId;
  digest: string;
  message?: string;
}

export function proposeApproveChange(catalog: Catalog, command: ApproveChange, { caller }: Requester): Proposal {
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
