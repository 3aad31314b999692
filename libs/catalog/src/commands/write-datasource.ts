import type { Requester } from '../caller';
import { admit } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import { readItem } from '../input/item';
import { describeItem, type ItemRef } from '../item-ref';
import { isObject, type JsonObject } from '../json/json';
import { absent } from '../reads/present-name';
import { alreadyExists } from '../rules/name-taken';
import type { Precondition } from '../rules/precondition-failed';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
import { sealedReferenceOf, withCredentialsRef } from '../types/datasource/credentials';
import { proposeDelete } from './delete';
import { proposeSave } from './save';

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
): Steps<Proposal> {
  const { ref, kind } = command;
  admit(catalog, [{ ref, event: kind === 'deleteDatasource' ? 'ItemDeleted' : 'ItemSaved' }], requester);
  const current = catalog.slot(ref)?.active?.body;
  if (current && kind === 'createDatasource') throw alreadyExists(ref);
  if (!current && kind !== 'createDatasource') throw absent(catalog, ref, `There is no ${describeItem(ref)}.`);
  if (kind === 'deleteDatasource') return proposeDelete(catalog, { ...command, kind: 'delete' });
  const definition = readItem(catalog.types.require(ref.type), ref.name, patched(current, command));
  const proposal = yield* proposeSave(catalog, { ...command, kind: 'save', definition }, requester);
  const bringsSecret = typeof command.credentialsRef === 'string';
  return { ...proposal, changes: proposal.changes.map((change) => ({ ...change, bringsSecret })) };
}

function patched(current: JsonObject | undefined, { keys, credentialsRef }: WriteDatasource): JsonObject {
  const body = Object.fromEntries(Object.entries({ ...current, ...keys }).filter(([, value]) => value !== null));
  if (credentialsRef !== undefined) return withCredentialsRef(body, credentialsRef ?? undefined);
  // Replacing `external` must not lose a secret that the caller cannot send again.
  const sealed = sealedReferenceOf(current);
  const namesOne = isObject(body.external) && body.external.credentialsRef !== undefined;
  return sealed === undefined || namesOne ? body : withCredentialsRef(body, sealed);
}
