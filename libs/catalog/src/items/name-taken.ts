import { quote } from '@metaledger/json';
import { describeItem, type ItemRef, type Refusal, refuseItem } from '@metaledger/model';
import { definedInCode } from '../code/code-defined-read-only';
import type { ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { containersYielding } from '../state/containers';

/** A view and a container's entry cannot share a name. It is judged after the batch, so that a batch can move a view. */
export function nameTaken({ ref, definition, event }: ItemEdit, { before, after }: Staged): Refusal | undefined {
  const hint = 'Change it there, or use another name.';
  const taken = (name: string, owner: string): Refusal => {
    const message = `The name ${quote(name)} belongs to the ${ref.type} ${quote(owner)}.`;
    return refuseItem('RESOURCE_CONFLICT', 'name-taken', ref, message, hint);
  };
  // What is stored already can always be edited or removed, even if a container has taken its name since.
  const isStored = event === 'DraftDiscarded' ? before.slot(ref)?.draft : before.slot(ref)?.active;
  const [container] = isStored ? [] : containersYielding(after, ref).filter((found) => found.ref.name !== ref.name);
  if (container) return taken(ref.name, container.ref.name);

  const held = before.slot(ref)?.active?.entries;
  for (const name of definition?.entries?.keys() ?? []) {
    if (held?.has(name)) continue;
    const entry = { ...ref, name };
    const rival = containersYielding(after, entry).find((found) => found.ref.name !== ref.name) ?? after.served(entry);
    if (rival)
      return rival.definedIn === undefined ? taken(name, rival.ref.name) : definedInCode(ref, name, rival.definedIn);
  }
  return undefined;
}

export function alreadyExists(ref: ItemRef): Refusal {
  const message = `The ${describeItem(ref)} already exists.`;
  return refuseItem('RESOURCE_CONFLICT', 'name-taken', ref, message, 'Patch it, or use another name.');
}
