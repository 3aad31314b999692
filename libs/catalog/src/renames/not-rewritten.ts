import { quote } from '@metaledger/json';
import { type Definition, itemKey, type ItemRef, LIMITS, type RawFinding } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import { viewpoint } from '../findings/viewpoint';
import type { Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { draftSlots } from '../state/drafts';
import type { Steps } from '../state/steps';
import { isRenamed, mentionsOf } from './rewrite';
import { scriptsIn } from './scripts';

/** Warns of what a rename leaves as it is, and that seems to use an old name: scripts, hidden items and drafts. */
export function* notRewritten(
  catalog: Catalog,
  renames: Renames,
  edits: readonly ItemEdit[],
  carried: readonly ItemEdit[],
): Steps<RawFinding[]> {
  const findings: RawFinding[] = [];
  const warn = (item: ItemRef, path: string, subject: string, name: string | undefined, hint: string): void => {
    if (name !== undefined && findings.length < LIMITS.findings)
      findings.push(usesOldName(item, path, subject, name, hint));
  };
  const reaches = reachOf(renames);
  const oldNames = new Set(renames.all.map(({ from }) => from));
  const edited = new Map(edits.map((edit) => [itemKey(edit.ref), edit]));
  const stored = catalog.slots().filter(({ ref }) => !edited.has(itemKey(ref)));
  const bodies = [...edits, ...catalog.code.items, ...stored.map(({ ref, active }) => ({ ref, definition: active }))];
  for (const { ref, definition } of bodies) {
    if (!definition || definition.type.isRestricted || !reaches(ref.organizationId)) continue;
    for (const [path, words] of scriptsIn(definition)) {
      const name = words.find((word) => oldNames.has(word));
      warn(ref, path, 'This script', name, 'Check it, and edit it by hand.');
    }
    yield;
  }
  for (const { ref, active } of stored) {
    if (!active || !reaches(ref.organizationId) || !catalog.code.item(ref)) continue;
    const name = oldNameIn(catalog, renames, ref, active);
    warn(ref, '', 'The stored item that code hides', name, 'Delete it, or edit it once it is served.');
  }
  const moved = new Set(carried.map(({ ref }) => itemKey(ref)));
  for (const { ref, draft } of draftSlots(catalog)) {
    if (reaches(ref.organizationId) && !moved.has(itemKey(ref)) && edited.get(itemKey(ref))?.event !== 'ItemPublished')
      warn(
        ref,
        '',
        'Its draft',
        oldNameIn(catalog, renames, ref, draft?.definition),
        'Bring the draft up to date, or discard it.',
      );
    yield;
  }
  return findings;
}

export function usesOldName(item: ItemRef, path: string, subject: string, name: string, hint: string): RawFinding {
  const message = `${subject} seems to use the old name ${quote(name)}, and is not rewritten.`;
  return { rule: 'not-rewritten', severity: 'warning', item, path, message, hint };
}

/** Tells whether some renames hold in an organization, or in the environment. */
export function reachOf({ all }: Renames): (organizationId: string | undefined) => boolean {
  const scopes = new Set(all.map(({ organizationId }) => organizationId));
  return (organizationId) => scopes.has(undefined) || scopes.has(organizationId);
}

export function oldNameIn(
  catalog: Catalog,
  renames: Renames,
  ref: ItemRef,
  definition?: Definition,
): string | undefined {
  if (renames.nameOf(ref) !== undefined) return ref.name;
  if (!definition) return undefined;
  const mentions = mentionsOf(viewpoint(catalog, ref.organizationId), renames, definition);
  return (mentions.find(isRenamed) ?? renames.partsOf(ref, definition)[0])?.from;
}
