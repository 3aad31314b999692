import { assignStorage } from '../identity/assign-storage';
import { codeRenameAt, type IdentityEvent, placeOfRename, storageEvent } from '../identity/identity-events';
import { type Rename, Renames, sourceKey } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { forkOf } from '../state/catalog-state';
import type { Code } from '../state/code';
import { extendedBy } from '../state/extensions';
import { ownItem } from '../state/own-items';
import { declaredRenames, declaresRenames, renamesDeclaredIn } from './declared';

/** Whether a deployment of this code may rename anything. */
export const codeDeclaresRenames = ({ items }: Code): boolean =>
  items.some(({ definition }) => declaresRenames(definition));

/** What the `renamedFrom` keys of new code do, given the code that was deployed before it. */
export function deploymentEvents(catalog: Catalog, last: Code, code: Code): IdentityEvent[] {
  const [before, after] = [forkOf(catalog, last), forkOf(catalog, code)];
  const declaring = code.items
    .filter(({ definition }) => declaresRenames(definition))
    .map(({ ref, definition }) => extendedBy(ref, definition) ?? ref);
  // Code does not take a stored item's name, or its records.
  const isStored = (rename: Rename): boolean => !rename.part && !last.item(rename);
  const bodies = declaring
    .map((ref) => ({ ref, definition: ownItem(after, ref) }))
    .filter(({ ref, definition }) => !declaredRenames(before, ref, definition).some(isStored));
  const declared = renamesDeclaredIn(before, bodies);
  const renames = new Renames([...new Map(declared.map((rename) => [sourceKey(rename), rename])).values()]);

  const records = renames.all
    .map((rename) => (rename.part ? { ...rename, name: renames.nameOf(rename) ?? rename.name } : rename))
    .filter((rename) => codeRenameAt(catalog, placeOfRename(rename, rename.from))?.to !== rename.to);
  return [
    ...records.map((rename): IdentityEvent => ({ event: 'RenamedInCode', ...rename })),
    ...assignStorage(before, renames.all, 'code').map(storageEvent),
  ];
}
