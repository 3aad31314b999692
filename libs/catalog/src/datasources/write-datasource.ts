import { isObject, type JsonObject } from '@metaledger/json';
import { describeItem, type ItemRef, readItem, sealedReferenceOf, withCredentialsRef } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Precondition } from '../edits/precondition-failed';
import type { ItemProposal } from '../edits/proposal';
import { absent } from '../identity/present-name';
import { admit } from '../items/admission';
import { proposeDelete } from '../items/delete';
import { alreadyExists } from '../items/name-taken';
import { proposeSave } from '../items/save';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';

export interface WriteDatasource extends Precondition {
  kind: 'createDatasource' | 'patchDatasource' | 'deleteDatasource';
  ref: ItemRef;
  keys: JsonObject;
  /** The reference of a newly sealed secret, or null to remove the secret. */
  credentialsRef?: string | null;
}

/** The admin routes: an ordinary save or delete, once it is known whether the datasource exists. */
export function* proposeWriteDatasource(
  catalog: Catalog,
  command: WriteDatasource,
  requester: Requester,
): Steps<ItemProposal> {
  const { ref, kind } = command;
  admit(catalog, ref, kind === 'deleteDatasource' ? 'ItemDeleted' : 'ItemSaved', requester);
  const current = catalog.slot(ref)?.active?.body;
  if (current && kind === 'createDatasource') throw alreadyExists(ref);
  if (!current && kind !== 'createDatasource') throw absent(catalog, ref, `There is no ${describeItem(ref)}.`);
  if (kind === 'deleteDatasource') return proposeDelete(catalog, { ...command, kind: 'delete' });
  const definition = readItem(catalog.types.require(ref.type), ref.name, patched(current, command));
  return yield* proposeSave(catalog, { ...command, kind: 'save', definition }, requester);
}

function patched(current: JsonObject | undefined, { keys, credentialsRef }: WriteDatasource): JsonObject {
  const body = Object.fromEntries(Object.entries({ ...current, ...keys }).filter(([, value]) => value !== null));
  if (credentialsRef !== undefined) return withCredentialsRef(body, credentialsRef ?? undefined);
  // Replacing `external` must not lose a secret that the caller cannot send again.
  const sealed = sealedReferenceOf(current);
  const namesOne = isObject(body.external) && body.external.credentialsRef !== undefined;
  return sealed === undefined || namesOne ? body : withCredentialsRef(body, sealed);
}
