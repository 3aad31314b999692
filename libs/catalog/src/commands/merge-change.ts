import { authorize, type Requester } from '../caller';
import { authorizeEdit } from '../changes/authorization';
import type { MergedEdit } from '../changes/merge-edit';
import { endingOf } from '../changes/notes';
import { changesOf, mergeEdits, requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { assertItemSize } from '../input/plain-json';
import { describeItem } from '../item-ref';
import { mergeConflict } from '../rules/merge-conflict';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
import { assertReviewed } from './approve-change';

export interface MergeChange {
  kind: 'mergeChange';
  id: ChangeId;
  digest?: string;
  force?: boolean;
}

export function* proposeMergeChange(
  catalog: Catalog,
  command: MergeChange,
  { caller, dryRun }: Requester,
): Steps<Proposal> {
  authorize(caller, 'publish', dryRun);
  const request = requireOpen(catalog, command.id);
  for (const edit of request.edits.values()) authorizeEdit(catalog, edit, caller, !dryRun);
  assertReviewed(request, command.digest);
  const merged = yield* mergeEdits(catalog, request);
  const ending = endingOf(request, 'ChangeMerged');
  return {
    ...mergeProposal(merged),
    changeFacts: [ending],
    approvals: request.approvers().length,
    conflict: mergeConflict(merged),
    losses: command.force ? 'ignore' : 'refuse',
  };
}

/** Two bodies that fit may merge into one that does not. */
export function mergeProposal(merged: readonly MergedEdit[]): Pick<Proposal, 'changes' | 'packageEvents'> {
  const proposed = changesOf(merged);
  for (const { ref, definition } of proposed.changes)
    if (definition) assertItemSize(definition.text, `The merged ${describeItem(ref)}`);
  return proposed;
}
