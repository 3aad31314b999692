import { authorizeChange, type CopyBases, type Requester } from '../caller';
import type { Proposal } from '../gate/proposal';
import { assertItemSize } from '../input/plain-json';
import { describeItem, type ItemRef } from '../item-ref';
import { originalOf, rebased } from '../organizations/copies';
import { Refusal } from '../refusal';
import { copyKept } from '../rules/copy-kept';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';

export interface Rebase extends Precondition {
  kind: 'rebase';
  ref: ItemRef;
  bases: CopyBases;
}

/** Merges into an organization's copy what the environment has changed since the copy was made. */
export function proposeRebase(catalog: Catalog, command: Rebase, { caller, dryRun }: Requester): Proposal {
  const { ref, bases } = command;
  authorizeChange(caller, ref, true, dryRun);
  if (ref.organizationId === undefined)
    throw new Refusal('INVALID_REQUEST', "Only an organization's copy can be rebased. Name the organization.");
  const [slot, original] = [catalog.slot(ref), originalOf(catalog, ref)];
  if (!slot?.active || !original)
    throw new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeItem(ref)} that is a copy of the environment's.`);
  const { change, kept } = rebased(catalog, slot, original, bases);
  assertItemSize(change.definition.text, `The merged ${describeItem(ref)}`);
  return {
    changes: [change],
    warnings: copyKept(ref, kept),
    conflict: preconditionFailed(command, ref, slot.active),
    losses: 'advise',
  };
}
