import { assertItemSize, describeItem, type ItemRef, Refusal } from '@metaledger/model';
import { authorizeChange, type CopyBases, type Requester } from '../access/caller';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import { editing, type ItemProposal } from '../edits/proposal';
import { originalOf } from '../organizations/copies';
import type { Catalog } from '../state/catalog';
import { copyKept } from './copy-kept';
import { rebased } from './merge-copy';

export interface Rebase extends Precondition {
  kind: 'rebase';
  ref: ItemRef;
  bases: CopyBases;
}

/** Merges into an organization's copy what the environment has changed since the copy was made. */
export function proposeRebase(catalog: Catalog, command: Rebase, { caller, dryRun }: Requester): ItemProposal {
  const { ref, bases } = command;
  authorizeChange(caller, ref, true, dryRun);
  if (ref.organizationId === undefined)
    throw new Refusal('INVALID_REQUEST', "Only an organization's copy can be rebased. Name the organization.");
  const [slot, original] = [catalog.slot(ref), originalOf(catalog, ref)];
  if (!slot?.active || !original)
    throw new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeItem(ref)} that is a copy of the environment's.`);
  const { edit, kept } = rebased(catalog, slot, original, bases);
  assertItemSize(edit.definition.text, `The merged ${describeItem(ref)}`);
  return editing(edit, {
    findings: copyKept(ref, kept),
    conflict: preconditionFailed(command, ref, slot.active),
    losses: 'advise',
  });
}
