import { refuseItem } from '../gate/present';
import type { ItemRef } from '../item-ref';
import type { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

/** Some types cannot be stored at all. */
export function codeOnly(catalog: Catalog, ref: ItemRef): Refusal | undefined {
  if (!catalog.types.forStored(ref.type).codeOnly) return undefined;
  const message = `An item of type ${ref.type} can be defined only in code.`;
  return refuseItem('NOT_CREATABLE', 'code-only', ref, message, 'Add it to the definition files.');
}
