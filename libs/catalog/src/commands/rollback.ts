import type { Requester } from '../caller';
import { admit } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import { describeItem, itemKey, type ItemRef } from '../item-ref';
import { Refusal } from '../refusal';
import { declaredRenames, declaresRenames, withoutRenameKeys } from '../renames/declared';
import { withRenames } from '../renames/with-renames';
import { bodyErased } from '../rules/body-erased';
import { type Precondition, preconditionFailed } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
import { type PastItem, renamesBack, restoration } from './restoration';

export interface Rollback extends Precondition {
  kind: 'rollback';
  ref: ItemRef;
  toVersion: number;
  /** The item at that version, under the name that it had. Absent if the version is not in its history. */
  past?: PastItem;
  /** The first and the last version of its history, if it has one. */
  versions?: readonly [number, number];
}

export function proposeRollback(catalog: Catalog, command: Rollback, requester: Requester): Steps<Proposal> {
  const { ref, toVersion, past, versions } = command;
  admit(catalog, [{ ref, event: 'ItemRestored' }], requester);
  if (!past) {
    const known = versions ? `Its versions are ${versions.join(' to ')}.` : 'It has never been stored.';
    throw new Refusal('VERSION_NOT_FOUND', `The ${describeItem(ref)} has no version ${toVersion}. ${known}`);
  }
  const { definition } = past;
  if (!definition) {
    throw new Refusal(
      'VERSION_NOT_RESTORABLE',
      `Version ${toVersion} of the ${describeItem(ref)} is a deletion or a discard, and has no body.`,
    );
  }
  if (definition.isErased) throw bodyErased(ref, `in version ${toVersion}`);

  const present = past.renames?.[0] ?? past.ref;
  // An old draft that declares renames is in the names that came after them, so it is read as a save would be.
  const item: PastItem = declaresRenames(definition)
    ? {
        ...past,
        definition: withoutRenameKeys(definition),
        renames: declaredRenames(catalog, past.ref, definition),
        storage: undefined,
      }
    : past;
  const propose = (renamed: Catalog): Proposal => {
    const change = restoration(renamed, { ...item, packageId: renamed.slot(item.ref)?.packageId });
    const conflict = preconditionFailed(command, ref, catalog.slot(ref)?.active);
    return { changes: [{ ...change, restoredFromVersion: toVersion }], conflict, losses: 'advise' };
  };
  return withRenames(catalog, renamesBack([item]), propose, (other) => itemKey(other) === itemKey(present));
}
