import { Definition } from '../definition';
import { type ChangeEnding, type ChangeId, NOTE } from '../events/change-events';
import type { Fact } from '../events/events';
import type { Proposal } from '../gate/proposal';
import type { JsonObject } from '../json/json';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import { credentialsIn } from '../rules/new-credentials';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';

/** A body for what somebody wrote about a change request. */
export const noteOf = (catalog: Catalog, body: JsonObject): Definition =>
  Definition.of(catalog.types.forStored(NOTE), body);

export function assertLength(what: string, text: string | undefined, most: number = LIMITS.messageLength): void {
  if (text !== undefined && text.length > most)
    throw new Refusal('INVALID_REQUEST', `The ${what} is longer than the limit of ${most} characters.`);
}

export function assertRoomFor(remarks: 'comments' | 'approvals', request: ChangeRequest): void {
  if (request[remarks].length >= LIMITS.remarks)
    throw new Refusal('INVALID_REQUEST', `A change has ${LIMITS.remarks} ${remarks} at most.`);
}

/** A proposal that only adds to a change request's life. */
export const recording = (...changeFacts: Fact[]): Proposal => ({ changes: [], changeFacts, losses: 'ignore' });

/** The same for what somebody has written about it. */
export const remarking = (id: ChangeId, fact: Fact): Proposal => ({
  ...recording(fact),
  credentials: credentialsIn({ type: 'change', name: id.change }, fact.definition?.body ?? {}),
});

export function endingOf(request: ChangeRequest, event: ChangeEnding['event']): Fact {
  const { id, authors, itemCount } = request;
  const digest = request.digest();
  return { event: { event, ...id, digest, authors, approvers: request.approvers(digest), itemCount } };
}
