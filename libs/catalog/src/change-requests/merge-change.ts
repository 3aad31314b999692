import { assertItemSize, describeItem } from '@metaledger/model';
import { authorize, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { PackageEvent } from '../packages/package';
import { proposalOf } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { assertReviewed } from './approve-change';
import { authorizeAll } from './authorization';
import type { ChangeEnding, ChangeId } from './change-events';
import { type ChangeRequest, requireOpen } from './change-requests';
import { mergeConflict } from './merge-conflict';
import { endingOf } from './notes';
import { editsOf, type Merge, mergeOf } from './preview';

export interface MergeChange {
  kind: 'mergeChange';
  id: ChangeId;
  digest?: string;
}

type MergeProposal = Proposal<PackageEvent | ChangeEnding>;

export function* proposeMergeChange(
  catalog: Catalog,
  command: MergeChange,
  { caller, dryRun, force }: Requester,
): Steps<MergeProposal> {
  authorize(caller, 'publish', dryRun);
  const request = requireOpen(catalog, command.id);
  authorizeAll(catalog, request, caller, !dryRun);
  assertReviewed(request, command.digest);
  const merge = yield* mergeOf(catalog, request);
  const proposal = yield* mergeProposal(catalog, request, merge);
  return {
    ...proposal,
    named: merge.merged.map(({ ref }) => ref),
    conflict: proposal.conflict ?? mergeConflict(merge.merged),
    losses: force ? undefined : 'refuse',
  };
}

export function* mergeProposal(
  catalog: Catalog,
  request: ChangeRequest,
  { renamed, merged }: Merge,
): Steps<MergeProposal> {
  const { edits, facts } = editsOf(merged);
  // Two bodies that fit may merge into one that does not.
  for (const { ref, definition } of edits)
    if (definition) assertItemSize(definition.text, `The merged ${describeItem(ref)}`);
  const own = { edits, facts: [...facts, endingOf(request, 'ChangeMerged')], conflict: renamed.refusal };
  return yield* proposalOf<MergeProposal>(catalog, renamed, { ...own, losses: 'advise' });
}
