import { type Finding, isError, present, Refusal } from '@metaledger/model';
import type { Requester } from '../access/caller';
import { missingApprovals } from '../change-requests/approval-required';
import type { ChangeId } from '../change-requests/change-events';
import { type ChangeRequest, requireOpen } from '../change-requests/change-requests';
import { mergeProposal, overwritesInMerge } from '../change-requests/merge-change';
import { editsOf, type Merge, mergeOf } from '../change-requests/preview';
import type { DirectEdits } from '../packages/overwrites-direct-edit';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import type { Decision } from './catalog.aggregate';
import { gate } from './gate';

/** A change request against the catalog of one moment. */
export interface Review extends Pick<Merge, 'renamed' | 'merged'> {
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
  directEdits?: DirectEdits,
): Steps<{ review: Review; decision?: Decision }> {
  const request = requireOpen(catalog, id).copy();
  const merge = yield* mergeOf(catalog, request);
  const { edits, facts } = editsOf(merge.merged);
  const proposed = { edits: [...merge.renamed.edits, ...edits], events: facts.map(({ event }) => event) };
  const about = {
    ...merge,
    request,
    missingApprovals: missingApprovals(catalog, proposed, request.approvers().length),
  };
  try {
    const proposal = yield* mergeProposal(catalog, request, merge);
    const verdict = yield* gate(catalog, proposal, { ...requester, dryRun: true }, { kind: 'review' });
    const advisories = [...verdict.advisories, ...present(overwritesInMerge(catalog, merge, directEdits, true))];
    return {
      review: { ...about, findings: advisories, isRefused: advisories.some(isError) },
      decision: { ...verdict, facts: [], effects: verdict.facts, result: undefined },
    };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { issues, message } = error;
    const whole = { rule: 'change-refused', item: { type: 'change', name: id.change }, path: '', message, hint: '' };
    return { review: { ...about, findings: issues.length > 0 ? issues : present([whole]), isRefused: true } };
  }
}
