import type { JsonObject } from '@metaledger/json';
import { Definition, LIMITS, Refusal } from '@metaledger/model';
import type { Proposal } from '../edits/proposal';
import { credentialsIn } from '../items/new-credentials';
import type { Outcome } from '../organizations/outcome';
import type { Catalog } from '../state/catalog';
import type { AnyEvent, Fact } from '../state/event-kind';
import { type ChangeEnding, type ChangeEvent, type ChangeId, NOTE } from './change-events';
import type { ChangeRequest } from './change-requests';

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
export const recording = (...facts: Fact<ChangeEvent>[]): Proposal<ChangeEvent> => ({ facts });

/** The same for what somebody has written about it. */
export const remarking = (id: ChangeId, fact: Fact<ChangeEvent>): Proposal<ChangeEvent> => ({
  facts: [fact],
  findings: credentialsIn({ type: 'change', name: id.change }, fact.definition?.body ?? {}),
});

export function endingOf(request: ChangeRequest, event: ChangeEnding['event']): Fact<ChangeEnding> {
  const { id, authors, itemCount } = request;
  const digest = request.digest();
  return { event: { event, ...id, digest, authors, approvers: request.approvers(digest), itemCount } };
}

/** A merged change request keeps what it did to organizations. */
export function withOutcomes<Own extends Proposal<AnyEvent>>(proposal: Own, organizations: readonly Outcome[]): Own {
  const facts = proposal.facts?.map((fact) =>
    fact.event.event === 'ChangeMerged' && organizations.length > 0
      ? { event: { ...fact.event, organizations } }
      : fact,
  );
  return { ...proposal, facts };
}
