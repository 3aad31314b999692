import { type RenameEvent, storageEvent } from '../events/rename-events';
import { EXTENSION, itemRef } from '../item-ref';
import type { Catalog } from '../state/catalog';
import type { Code } from '../state/code';
import { placeOfRename } from '../state/code-renames';
import { ownItem } from '../state/own-items';
import { assignStorage } from './assign-storage';
import { declaredRenames, declaresRenames, renamesDeclaredIn } from './declared';
import { type Rename, Renames, sourceKey } from './renames';

/** Whether a deployment of this code may rename anything. */
export const codeDeclaresRenames = ({ items }: Code): boolean =>
  items.some(({ definition }) => declaresRenames(definition));

/** What the `renamedFrom` keys of new code do, given the code that was deployed before it. */
export function deploymentEvents(catalog: Catalog, last: Code, code: Code): RenameEvent[] {
  const [before, after] = [catalog.fork(last), catalog.fork(code)];
  const declaring = code.items
    .filter(({ definition }) => declaresRenames(definition))
    .map(({ ref, definition }) => (ref.type === EXTENSION ? itemRef('object', String(definition.body.extend)) : ref));
  // Code does not take a stored item's name, or its records.
  const isStored = (rename: Rename): boolean => !rename.part && !last.item(rename);
  const bodies = declaring
    .map((ref) => ({ ref, definition: ownItem(after, ref) }))
    .filter(({ ref, definition }) => !declaredRenames(before, ref, definition).some(isStored));
  const declared = renamesDeclaredIn(before, bodies);
  const renames = new Renames([...new Map(declared.map((rename) => [sourceKey(rename), rename])).values()]);

  const records = renames.all
    .map((rename) => (rename.part ? { ...rename, name: renames.nameOf(rename) ?? rename.name } : rename))
    .filter((rename) => catalog.codeRename(placeOfRename(rename, rename.from))?.to !== rename.to);
  return [
    ...records.map((rename): RenameEvent => ({ event: 'RenamedInCode', ...rename })),
    ...assignStorage(before, renames.all, 'code').map(({ ref, storage }) => storageEvent(ref, storage)),
  ];
}
