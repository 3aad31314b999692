import { itemKey, itemRef, type ItemRef, LIMITS, refOf, Refusal } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import { isItemEvent } from '../edits/item-events';
import type { Rename } from '../identity/renames';
import { isPackageEvent } from '../packages/package';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ChangeEvent } from './change-events';
import { identitiesBeyond } from './edit-identities';
import { holdingOf, isSameHolding, PACKAGE } from './holdings';
import { factsOfEdit } from './kept-edits';
import { mergeEdit, nextBase } from './merge-edit';
import type { Merge } from './preview';
import { isDeletedIn, renameFacts } from './rename-facts';

/** The events that keep in a change request what a command did to its preview, which is now `after`. */
export function* editFacts(
  catalog: Catalog,
  merge: Merge,
  { command, renames, preview }: { command: string; renames: readonly Rename[]; preview: Catalog },
  { facts, edits, after }: { facts: readonly Fact[]; edits: readonly ItemEdit[]; after: Catalog },
): Steps<Fact<ChangeEvent>[]> {
  const { request, stale } = merge;
  const touched = facts.flatMap(({ event }): ItemRef[] =>
    isItemEvent(event) ? [refOf(event)] : isPackageEvent(event) ? [itemRef(PACKAGE, event.packageId)] : [],
  );
  const isRenaming = renames.length > 0 || merge.renamed.asked.some((rename) => isDeletedIn(after, rename));
  const renaming = isRenaming ? yield* renameFacts(catalog, request, merge, renames, { preview, after }) : undefined;
  const mayIdentify = [...(command === 'rename' ? [] : edits), ...merge.merged].some(({ identities }) => identities);
  const live = (renaming ?? merge).renamed;
  const kept: Fact<ChangeEvent>[] = [...merge.facts, ...(renaming?.facts ?? [])];
  const asked = new Set(touched.map(itemKey));
  // After a rename every edit starts again, in the new names.
  const others = renaming
    ? [...request.edits.values(), ...merge.renamed.edits, ...live.edits].map(({ ref }) => ref)
    : [];
  let count = request.edits.size;
  for (const [key, ref] of new Map([...touched, ...others].map((one) => [itemKey(one), one]))) {
    const dropped: Fact<ChangeEvent> = { event: { event: 'ChangeItemDropped', ...request.id, ...ref } };
    // The preview did not show a stale edit, so this one replaces it.
    if (stale.has(key)) kept.push(dropped);
    const [edit, own] = [stale.has(key) ? undefined : request.edits.get(key), holdingOf(after, ref)];
    const base = edit && !renaming ? nextBase(edit, mergeEdit(live.after, edit)) : holdingOf(live.after, ref);
    const identities = mayIdentify ? identitiesBeyond(live.after, after, ref) : undefined;
    if (isSameHolding(base, own) && !identities) {
      if (edit) kept.push(dropped);
      yield;
      continue;
    }
    const by = asked.has(key) ? command : (edit?.command ?? command);
    const copiedFrom = base.definition ? undefined : after.slot(ref)?.copiedFrom;
    kept.push(...factsOfEdit(request.id, { ref, base, own, command: by, identities, copiedFrom }, edit));
    if (!edit && ++count > LIMITS.bundleItems)
      throw new Refusal('PAYLOAD_TOO_LARGE', 'The change would have more items than the limit of 50,000.');
    yield;
  }
  return kept;
}
