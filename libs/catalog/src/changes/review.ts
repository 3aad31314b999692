import type { Requester } from '../caller';
import { type Decision, evolve } from '../catalog.aggregate';
import { mergeProposal } from '../commands/merge-change';
import type { ChangeId } from '../events/change-events';
import { type Finding, isError } from '../finding';
import { gate } from '../gate/gate';
import { present } from '../gate/present';
import type { Proposal } from '../gate/proposal';
import { Refusal } from '../refusal';
import { missingApprovals } from '../rules/approval-required';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';
import type { Steps } from '../steps';
import { changesOf, type Merge, mergeOf, requireOpen } from './preview';

/** A change request against the catalog of one moment. */
export interface Review extends Merge {
  readonly request: ChangeRequest;

  /** What the gate would find in its merge. A destructive change is a warning here, since `force` lifts it. */
  readonly findings: readonly Finding[];
  /** Set if the gate would refuse it, even with `force`. */
  readonly isRefused: boolean;
  readonly missingApprovals: number;
}

/** Puts a change request's merge to the gate. `decision` is what the merge would do, unless it is refused. */
export function* reviewOf(
  catalog: Catalog,
  id: ChangeId,
  requester: Requester,
): Steps<{ review: Review; decision?: Decision }> {
  const request = requireOpen(catalog, id).copy();
  const merge = yield* mergeOf(catalog, request);
  const { changes, packageEvents } = changesOf(merge.merged);
  const proposed = {
    changes: [...merge.renamed.changes, ...changes],
    packageEvents,
    approvals: request.approvers().length,
  };
  const about = { request, ...merge, missingApprovals: missingApprovals(catalog, proposed) };
  try {
    const proposal: Proposal = { ...(yield* mergeProposal(catalog, request, merge)), purpose: 'review' };
    const { facts, advisories, after } = yield* gate(catalog, proposal, { ...requester, dryRun: true }, evolve);
    return {
      review: { ...about, findings: advisories, isRefused: advisories.some(isError) },
      decision: { proposal, facts: [], effects: facts, advisories, before: catalog, after },
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { issues, message } = error;
    const whole = { rule: 'change-refused', item: { type: 'change', name: id.change }, path: '', message, hint: '' };
    return { review: { ...about, findings: issues.length > 0 ? issues : present([whole]), isRefused: true } };
  }
}
