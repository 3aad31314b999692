import { assertItemSize, describeItem, type RawFinding } from '@metaledger/model';
import { authorize, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import { overwrites } from '../packages/overwrites';
import type { DirectEdits } from '../packages/overwrites-direct-edit';
import type { PackageEvent } from '../packages/package';
import { combine, proposalOf } from '../renames/with-renames';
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
  directEdits?: DirectEdits;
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
    findings: [...(proposal.findings ?? []), ...overwritesInMerge(catalog, merge, command.directEdits, force)],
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
  return yield* proposalOf<MergeProposal>(catalog, renamed, { ...own, losses: 'advise', exported: request.exported });
}

/** What files have put in a change request would undo as much as their apply. */
export function overwritesInMerge(
  catalog: Catalog,
  { renamed, merged, request }: Merge,
  directEdits: DirectEdits | undefined,
  force: boolean | undefined,
): RawFinding[] {
  const { edits } = editsOf(merged.filter(({ command }) => command === 'apply'));
  return overwrites(catalog, combine(renamed.edits, edits), request.id.changeOrganizationId, directEdits, force);
}
