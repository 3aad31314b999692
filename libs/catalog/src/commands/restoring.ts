import { refuseItem } from '../gate/admission';
import { admit, type Requester } from '../gate/gate';
import type { Change, Proposal } from '../gate/proposal';
import { describeItem } from '../item-ref';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import { activePackageOf } from '../state/slot';
import type { PastItem, Revert, Rollback } from './commands';
import { keepIfSame, unmet } from './items';

/** The change that makes an item what it once was. */
export function restoration(catalog: Catalog, { ref, definition: old, packageId, deleted }: PastItem): Change {
  const slot = catalog.slot(ref);
  if (!old) return { ref, event: 'ItemDeleted', packageId: activePackageOf(slot) };
  const current = slot?.active ?? deleted;
  const adjusted = current?.wellFormed && old.wellFormed ? old.type.restore?.(old.body, current.body) : undefined;
  return {
    ref,
    event: 'ItemRestored',
    definition: keepIfSame(adjusted ? old.withBody(adjusted) : old, slot?.active),
    packageId,
    move: true,
  };
}

export function proposeRollback(catalog: Catalog, command: Rollback, requester: Requester): Proposal {
  const { ref, toVersion, definition, deleted } = command;
  admit(catalog, [{ ref, event: 'ItemRestored' }], requester);
  const slot = catalog.slot(ref);
  if (!slot || toVersion < 1 || toVersion > slot.version) {
    const known = slot ? `Its versions are 1 to ${slot.version}.` : 'It has never been stored.';
    throw new Refusal('VERSION_NOT_FOUND', `The ${describeItem(ref)} has no version ${toVersion}. ${known}`);
  }
  if (!definition) {
    throw new Refusal(
      'VERSION_NOT_RESTORABLE',
      `Version ${toVersion} of the ${describeItem(ref)} is a deletion or a discard, and has no body.`,
    );
  }
  const change = {
    ...restoration(catalog, { ref, definition, deleted, packageId: slot.packageId }),
    restoredFromVersion: toVersion,
  };
  return { changes: [change], conflict: unmet(command, ref, slot.active), losses: 'advise' };
}

export function proposeRevert(catalog: Catalog, { items }: Revert): Proposal {
  const overtaken = items.find(({ ref, version }) => catalog.slot(ref)?.activeVersion !== version);
  const conflict =
    overtaken &&
    refuseItem(
      'METADATA_CONFLICT',
      'changed-since',
      overtaken.ref,
      `A later commit changed the ${describeItem(overtaken.ref)}.`,
      'Roll the item or its package back instead.',
    );
  return { changes: items.map((item) => restoration(catalog, item)), conflict, losses: 'advise' };
}
