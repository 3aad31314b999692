import { type Change, isLive, type Proposal } from '../gate/proposal';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

type Proposed = Pick<Proposal, 'changes' | 'packageEvents' | 'approvals'>;

/** The policy covers what the environment serves. Drafts and an organization's own items need no approval. */
export function missingApprovals(
  { policy }: Catalog,
  { changes, packageEvents = [], approvals = 0 }: Proposed,
): number {
  const missing = (policy.requiredApprovals ?? 0) - approvals;
  const isShared = (change: Change): boolean => isLive(change) && change.ref.organizationId === undefined;
  return missing > 0 && (packageEvents.length > 0 || changes.some(isShared)) ? missing : 0;
}

export function approvalRequired(catalog: Catalog, proposal: Proposed): Refusal | undefined {
  if (missingApprovals(catalog, proposal) === 0) return undefined;
  const count = catalog.policy.requiredApprovals ?? 0;
  const required = `The policy requires ${count} approval${count === 1 ? '' : 's'}`;
  return new Refusal(
    'APPROVAL_REQUIRED',
    proposal.approvals === undefined
      ? `${required} of this. Put it in a change, or in an emergency have an admin override with a message.`
      : `${required} of this change as it is now, and it has ${proposal.approvals}.`,
  );
}
