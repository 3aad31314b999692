import { Refusal } from '@metaledger/model';
import { isLive, type ItemEdit } from '../edits/item-edit';
import type { Trial } from '../edits/trial';
import { isPackageEvent } from '../packages/package';
import { policyOf } from '../policy/policy';
import type { Catalog } from '../state/catalog';
import { isEnding } from './change-events';
import { isChangeEvent } from './change-requests';

/** The policy covers what the environment serves. Drafts and an organization's own items need no approval. */
export function missingApprovals(
  catalog: Catalog,
  { edits, events }: Pick<Trial, 'edits' | 'events'>,
  approvals = 0,
): number {
  const missing = (policyOf(catalog).requiredApprovals ?? 0) - approvals;
  const isShared = (edit: ItemEdit): boolean => isLive(edit) && edit.ref.organizationId === undefined;
  return missing > 0 && (events.some(isPackageEvent) || edits.some(isShared)) ? missing : 0;
}

export function approvalRequired(trial: Trial): Refusal | undefined {
  const { before, events, requester } = trial;
  if (requester.dryRun || requester.override) return undefined;
  const approvals = events.filter(isChangeEvent).find(isEnding)?.approvers.length;
  if (missingApprovals(before, trial, approvals) === 0) return undefined;
  const count = policyOf(before).requiredApprovals ?? 0;
  const required = `The policy requires ${count} approval${count === 1 ? '' : 's'}`;
  return new Refusal(
    'APPROVAL_REQUIRED',
    approvals === undefined
      ? `${required} of this. Put it in a change, or in an emergency have an admin override with a message.`
      : `${required} of this change as it is now, and it has ${approvals}.`,
  );
}
