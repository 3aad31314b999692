import type { Requester } from '../caller';
import type { Definition } from '../definition';
import { admit } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import { describeItem, type ItemRef } from '../item-ref';
import { Refusal } from '../refusal';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import { type PastItem, restoration } from './restoration';

export interface Rollback extends Precondition {
  kind: 'rollback';
  ref: ItemRef;
  toVersion: number;
  /** The body of that version. Absent if the version is unknown, a deletion or a discard. */
  definition?: Definition;
  deleted?: PastItem['deleted'];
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
  return { changes: [change], conflict: preconditionFailed(command, ref, slot.active), losses: 'advise' };
}
