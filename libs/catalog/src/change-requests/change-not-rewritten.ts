import { itemRef, type RawFinding } from '@metaledger/model';
import { savesDraft } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { oldNameIn, reachOf, usesOldName } from '../renames/not-rewritten';
import type { Steps } from '../state/steps';
import { changeKey } from './change-events';
import { openChangeRequestsOf } from './change-requests';

/** A rename rewrites no open change request, so it warns of each other one that uses an old name. */
export function* changeNotRewritten({ before, after, proposal, edits, purpose }: Staged): Steps<RawFinding[]> {
  const findings: RawFinding[] = [];
  const renames = proposal.renamed?.renames;
  if (!renames || edits.some(savesDraft)) return findings;
  const reaches = reachOf(renames);
  for (const request of openChangeRequestsOf(after)) {
    const { change, changeOrganizationId } = request.id;
    const isOwn = purpose.kind === 'edit' && purpose.changeKey === changeKey(request.id);
    if (isOwn || !reaches(changeOrganizationId)) continue;
    let name = request.allRenames().find((one) => renames.nameOf(one) ?? renames.find(one, one.part, one.from))?.from;
    for (const { ref, own } of request.edits.values()) {
      name ??= oldNameIn(before, renames, ref, own.definition);
      yield;
    }
    const item = itemRef('change', change, changeOrganizationId);
    if (name !== undefined)
      findings.push(usesOldName(item, '', 'This open change', name, 'Its review will show what to edit.'));
  }
  return findings;
}
