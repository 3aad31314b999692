import { authorize, type Requester } from '../caller';
import { authorizeAll } from '../changes/authorization';
import { endingOf } from '../changes/notes';
import { changesOf, type Merge, mergeOf, requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { assertItemSize } from '../input/plain-json';
import { describeItem } from '../item-ref';
import { proposalOf } from '../renames/with-renames';
import { mergeConflict } from '../rules/merge-conflict';
import { besideOwnChange } from '../rules/not-rewritten';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';
import type { Steps } from '../steps';
import { assertReviewed } from './approve-change';

export interface MergeChange {
  kind: 'mergeChange';
  id: ChangeId;
  digest?: string;
}

export function* proposeMergeChange(
  catalog: Catalog,
  command: MergeChange,
  { caller, dryRun, force }: Requester,
): Steps<Proposal> {
  authorize(caller, 'publish', dryRun);
  const request = requireOpen(catalog, command.id);
  authorizeAll(catalog, request, caller, !dryRun);
  assertReviewed(request, command.digest);
  const merge = yield* mergeOf(catalog, request);
  const proposal = yield* mergeProposal(catalog, request, merge);
  const ending = endingOf(request, 'ChangeMerged');
  return {
    ...proposal,
    changeFacts: [ending],
    named: merge.merged.map(({ ref }) => ref),
    approvals: request.approvers().length,
    conflict: proposal.conflict ?? mergeConflict(merge.merged),
    losses: force ? 'ignore' : 'refuse',
  };
}

export function* mergeProposal(catalog: Catalog, request: ChangeRequest, { renamed, merged }: Merge): Steps<Proposal> {
  const proposed = changesOf(merged);
  // Two bodies that fit may merge into one that does not.
  for (const { ref, definition } of proposed.changes)
    if (definition) assertItemSize(definition.text, `The merged ${describeItem(ref)}`);
  const proposal = yield* proposalOf(catalog, renamed, { ...proposed, conflict: renamed.refusal, losses: 'advise' });
  return besideOwnChange(proposal, request.id);
}
