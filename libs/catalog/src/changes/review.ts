import { mergeProposal } from '../commands/merge-change';
import type { ChangeId } from '../events/change-events';
import type { Fact } from '../events/events';
import { type Finding, isError } from '../finding';
import type { Verdict } from '../gate/gate';
import { present } from '../gate/present';
import type { Proposal } from '../gate/proposal';
import { Refusal } from '../refusal';
import { missingApprovals } from '../rules/approval-required';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';
import type { Steps } from '../steps';
import type { MergedEdit } from './merge-edit';
import { changesOf, mergeEdits, requireOpen } from './preview';

/** A change request against the catalog of one moment. */
export interface Review {
  readonly request: ChangeRequest;
  readonly merged: readonly MergedEdit[];
  /** What the gate would find in its merge. A destructive change is a warning here, since `force` lifts it. */
  readonly findings: readonly Finding[];
  /** Set if the gate would refuse it, even with `force`. */
  readonly isRefused: boolean;
  readonly missingApprovals: number;
}

/** It only asks. It goes the way of a dry run, so that it is judged at the head. */
export interface ReviewChange {
  kind: 'reviewChange';
  id: ChangeId;
}

export function* review(
  catalog: Catalog,
  { id }: ReviewChange,
  judge: (proposal: Proposal) => Steps<Verdict>,
): Steps<{ review: Review; effects: readonly Fact[] }> {
  const request = requireOpen(catalog, id).copy();
  const merged = yield* mergeEdits(catalog, request);
  const about = {
    request,
    merged,
    missingApprovals: missingApprovals(catalog, { ...changesOf(merged), approvals: request.approvers().length }),
  };
  try {
    const { facts, advisories } = yield* judge({ ...mergeProposal(merged), losses: 'advise', purpose: 'review' });
    return { review: { ...about, findings: advisories, isRefused: advisories.some(isError) }, effects: facts };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { issues, message } = error;
    const whole = { rule: 'change-refused', item: { type: 'change', name: id.change }, path: '', message, hint: '' };
    return {
      review: { ...about, findings: issues.length > 0 ? issues : present([whole]), isRefused: true },
      effects: [],
    };
  }
}
