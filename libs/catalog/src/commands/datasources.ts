import { refuseItem } from '../gate/admission';
import { admit, type Requester } from '../gate/gate';
import type { Proposal } from '../gate/proposal';
import { readItem } from '../input/item';
import { describeItem } from '../item-ref';
import { isObject, type JsonObject } from '../json/json';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import { sealedReferenceOf, withCredentialsRef } from '../types/datasource';
import type { WriteDatasource } from './commands';
import { proposeRemoval, proposeSave } from './items';

/** The admin routes: an ordinary save or delete, once it is known whether the datasource exists. */
export function proposeDatasource(catalog: Catalog, command: WriteDatasource, requester: Requester): Proposal {
  const { ref, kind } = command;
  admit(catalog, [{ ref, event: kind === 'deleteDatasource' ? 'ItemDeleted' : 'ItemSaved' }], requester);
  const current = catalog.slot(ref)?.active?.body;
  if (current && kind === 'createDatasource') {
    throw refuseItem(
      'RESOURCE_CONFLICT',
      'name-taken',
      ref,
      `The ${describeItem(ref)} already exists.`,
      'Patch it, or use another name.',
    );
  }
  if (!current && kind !== 'createDatasource')
    throw new Refusal('RESOURCE_NOT_FOUND', `There is no ${describeItem(ref)}.`);
  if (kind === 'deleteDatasource') return proposeRemoval(catalog, { ...command, kind: 'delete' });
  const definition = readItem(catalog.types.require(ref.type), ref.name, patched(current, command));
  return proposeSave(catalog, { ...command, kind: 'save', definition });
}

function patched(current: JsonObject | undefined, { keys, credentialsRef }: WriteDatasource): JsonObject {
  const body = Object.fromEntries(Object.entries({ ...current, ...keys }).filter(([, value]) => value !== null));
  if (credentialsRef !== undefined) return withCredentialsRef(body, credentialsRef ?? undefined);
  // Replacing `external` must not lose a secret that the caller cannot send again.
  const sealed = sealedReferenceOf(current);
  const namesOne = isObject(body.external) && body.external.credentialsRef !== undefined;
  return sealed === undefined || namesOne ? body : withCredentialsRef(body, sealed);
}
