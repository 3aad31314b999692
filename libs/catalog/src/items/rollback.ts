import {
  bodyErased,
  describeItem,
  hasPart,
  itemKey,
  type ItemRef,
  partsIn,
  Refusal,
  sharedRef,
} from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { ItemEdit } from '../edits/item-edit';
import { type Precondition, preconditionFailed } from '../edits/precondition-failed';
import { editing, type ItemProposal } from '../edits/proposal';
import { identify } from '../identity/identify';
import { declaresRenames, withoutRenameKeys } from '../renames/declared';
import { inPresentNames } from '../renames/earlier-names';
import { nameLost } from '../renames/name-replaced';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import type { Steps } from '../state/steps';
import { admit } from './admission';
import { type PastItem, restorations } from './restoration';

export interface Rollback extends Precondition {
  kind: 'rollback';
  ref: ItemRef;
  toVersion: number;
  /** The item at that version, under the name that it had. Absent if the version is not in its history. */
  past?: PastItem;
  /** The first and the last version of its history, if it has one. */
  versions?: readonly [number, number];
}

export function proposeRollback(catalog: Catalog, command: Rollback, requester: Requester): Steps<ItemProposal> {
  const { ref, toVersion, past, versions } = command;
  admit(catalog, ref, 'ItemRestored', requester);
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

  // An old draft that declares renames is in the names that came after them, so it is read as a save would be.
  const written = { ...past, seq: declaresRenames(definition) ? undefined : past.seq };
  const { lost, ...wanted } = takesSharedName(catalog, written)
    ? { ...written, ...inPresentNames(catalog, past.ref, definition, written.seq ?? Infinity), seq: undefined }
    : { ...written, lost: [] };
  const identified = identify(catalog, [wanted]);
  const restored = { ...wanted, definition: withoutRenameKeys(wanted.definition ?? definition) };
  const present = identified.sources.get(itemKey(wanted.ref)) ?? ref;

  function* propose(renamed: Catalog): Steps<ItemProposal> {
    const item = { ...restored, packageId: renamed.slot(restored.ref)?.packageId };
    const { edits, conflict } = yield* restorations(renamed, [item], identified, () => ({
      kind: 'restored',
      version: toVersion,
    }));
    const failed = preconditionFailed(command, ref, catalog.slot(ref)?.active);
    return editing(edits[0] as ItemEdit, { conflict: failed ?? nameLost(ref, lost) ?? conflict, losses: 'advise' });
  }
  return withRenames(catalog, identified, propose, (other) => itemKey(other) === itemKey(present));
}

/** An organization cannot take back a name that the environment has by now, so it gets the old body in today's names. */
function takesSharedName(catalog: Catalog, { ref, definition, seq = Infinity }: PastItem): boolean {
  if (ref.organizationId === undefined || !definition?.type.isSchema) return false;
  const object = extendedBy(ref, inPresentNames(catalog, ref, definition, seq).definition);
  const shared = catalog.served(sharedRef(object ?? ref))?.definition.body;
  return object
    ? [...partsIn(definition.body, 'field').keys()].some((field) => hasPart(shared, 'field', field))
    : shared !== undefined;
}
