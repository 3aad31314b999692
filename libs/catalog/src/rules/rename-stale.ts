import { refuseItem } from '../gate/present';
import { refOf } from '../item-ref';
import { Refusal } from '../refusal';
import { describeRenamed, type Rename } from '../renames/renames';
import { Catalog } from '../state/catalog';
import { exists } from '../state/code-renames';

/** A change request cannot rename what is gone. If the new name is there already, nothing is left to do. */
export function renameStale(catalog: Catalog, renames: readonly Rename[]): Refusal | undefined {
  const stale = renames.find((rename) => !exists(catalog, rename) && !exists(catalog, rename, rename.to));
  if (!stale) return undefined;
  const message = `The change renames the ${describeRenamed(stale)}, which is no longer there.`;
  return refuseItem('METADATA_CONFLICT', 'rename-stale', refOf(stale), message, 'Drop that item from the change.');
}
