import type { ItemRef } from '@metaledger/model';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import { editing, type ItemProposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf } from '../state/slot';

/** `delete` removes the active body, and `discard` the draft. */
export interface Delete extends Precondition {
  kind: 'delete' | 'discard';
  ref: ItemRef;
  packageId?: string;
}

export function proposeDelete(catalog: Catalog, command: Delete): ItemProposal {
  const { ref } = command;
  const slot = catalog.slot(ref);
  const [event, removed, held] =
    command.kind === 'delete'
      ? (['ItemDeleted', slot?.active, activePackageOf(slot)] as const)
      : (['DraftDiscarded', slot?.draft?.definition, draftPackageOf(slot)] as const);
  // An item in no package has none to conflict with, and its event must not claim one.
  const packageId = held && (command.packageId ?? held);
  return editing(
    { ref, event, packageId, cause: { kind: 'deleted' } },
    { conflict: preconditionFailed(command, ref, removed) },
  );
}
