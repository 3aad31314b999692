import { quote } from '@metaledger/json';
import { type ItemRef, Refusal, refuseItem } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { codeClaimOn } from '../state/containers';

/** What code defines is read-only: no command may write under its name, in any organization. */
export function codeDefinedReadOnly(catalog: Catalog, ref: ItemRef): Refusal | undefined {
  const file = codeClaimOn(catalog, ref);
  if (file === undefined) return undefined;
  const { isExtensible } = catalog.types.forStored(ref.type);
  return definedInCode(ref, ref.name, file, isExtensible ? ' To add fields, save an object_extension.' : '');
}

export function definedInCode(item: ItemRef, name: string, file: string, otherWay = ''): Refusal {
  const message = `The ${item.type} ${quote(name)} is defined in code (${file}) and is read-only.`;
  return refuseItem(
    'NOT_OVERRIDABLE',
    'code-defined',
    item,
    message,
    `Change it there, or use another name.${otherWay}`,
  );
}

export function codePackageReadOnly(catalog: Catalog, id: string): Refusal | undefined {
  if (!catalog.code.packages.has(id)) return undefined;
  return new Refusal('NOT_OVERRIDABLE', `Package ${quote(id)} is defined in code and is read-only.`);
}
