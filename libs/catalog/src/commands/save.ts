import type { Definition } from '../definition';
import type { Change, Proposal } from '../gate/proposal';
import type { ItemRef } from '../item-ref';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import { activePackageOf, draftPackageOf } from '../state/slot';

export interface Save extends Precondition {
  kind: 'save' | 'saveDraft';
  ref: ItemRef;
  definition: Definition;
  packageId?: string;
  force?: boolean;
  move?: boolean;
}

/** Another order of keys is no change, so the stored bytes and their hash stay. */
export const keepIfSame = (sent: Definition, stored: Definition | undefined): Definition =>
  stored && sent.sameAs(stored) ? stored : sent;

export function proposeSave(catalog: Catalog, command: Save): Proposal {
  const { ref, move } = command;
  const slot = catalog.slot(ref);
  const isDraft = command.kind === 'saveDraft';
  const replaced = (isDraft ? slot?.draft?.definition : undefined) ?? slot?.active;
  const sent = catalog.code.unextend(command.definition, replaced);
  const change: Change = {
    ref,
    event: isDraft ? 'DraftSaved' : 'ItemSaved',
    definition: keepIfSame(sent, replaced),
    packageId: command.packageId ?? (isDraft ? draftPackageOf(slot) : activePackageOf(slot)),
    move,
  };
  // An organization's first item replaces, for that organization, the environment's.
  const conflict = preconditionFailed(command, ref, replaced, replaced ?? catalog.served(ref)?.base);
  return { changes: [change], conflict, losses: command.force ? 'ignore' : 'refuse' };
}
