import { nameAt } from '@metaledger/json';
import {
  datasourceOf,
  type Definition,
  fieldsWhere,
  isLookup,
  type ItemRef,
  type ObjectBody,
  ownerColumnOf,
} from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { type FormerTargets, OWNER_COLUMN } from '../state/slot';
import { partNames, wholeOf } from './identities';
import { tableSeenFrom } from './storage';
import { StorageKeys } from './storage-keys';

export function formerTargetsAfter(
  catalog: Catalog,
  ref: ItemRef,
  next: Definition | undefined,
): FormerTargets | undefined {
  const { active, formerTargets } = catalog.slot(ref) ?? {};
  if (!active?.type.isExtensible || ref.organizationId !== undefined || !active.wellFormed) return formerTargets;
  const keys = new StorageKeys(catalog, datasourceOf(active.body as ObjectBody));
  const lost = fieldsWhere((active.body as ObjectBody).fields, isLookup).flatMap(
    ([name, field]): [string, string][] => {
      if (!isLookup(field) || nameAt(next?.body, `fields.${name}.reference`) === field.reference) return [];
      const names = partNames(catalog, wholeOf(catalog, ref, active), 'field');
      return [[keys.of(names.space, names.of(name)), tableSeenFrom(catalog, field.reference, undefined)]];
    },
  );
  const owner = ownerColumnOf(active.body);
  const lostOwner = owner !== undefined && ownerColumnOf(next?.body) === undefined && { [OWNER_COLUMN]: owner };
  return lost.length > 0 || lostOwner ? { ...Object.fromEntries(lost), ...formerTargets, ...lostOwner } : formerTargets;
}
