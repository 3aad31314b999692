import { itemKey, itemRef, type ItemRef, LIMITS, refOf, Refusal } from '@metaledger/model';
import { isItemEvent } from '../edits/item-events';
import type { Rename } from '../identity/renames';
import { isPackageEvent } from '../packages/package';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ChangeEvent } from './change-events';
import type { Holding } from './change-request-state';
import type { ChangeRequest } from './change-requests';
import { holdingOf, isSameHolding, PACKAGE } from './holdings';
import { mergeEdit, nextBase } from './merge-edit';
import type { Merge } from './preview';
import { reclaimedIn } from './reclaimed';
import { isDeletedIn, renameFacts } from './rename-facts';

const RESTORING = ['rollback', 'revert', 'rollbackPackage'];

/** The events that keep in a change request what a command did to its preview, which is now `after`. */
export function* editFacts(
  catalog: Catalog,
  request: ChangeRequest,
  merge: Merge,
  { command, renames, preview }: { command: string; renames: readonly Rename[]; preview: Catalog },
  { facts, after }: { facts: readonly Fact[]; after: Catalog },
): Steps<Fact<ChangeEvent>[]> {
  const touched = facts.flatMap(({ event }): ItemRef[] =>
    isItemEvent(event) ? [refOf(event)] : isPackageEvent(event) ? [itemRef(PACKAGE, event.packageId)] : [],
  );
  const isRenaming = renames.length > 0 || merge.renamed.asked.some((rename) => isDeletedIn(after, rename));
  const renaming = isRenaming ? yield* renameFacts(catalog, request, merge, renames, { preview, after }) : undefined;
  const mayReclaim = RESTORING.includes(command) || merge.merged.some(({ storage }) => storage);
  const live = (renaming ?? merge).renamed;
  const kept: Fact<ChangeEvent>[] = [...(renaming?.facts ?? [])];
  const asked = new Set(touched.map(itemKey));
  // After a rename every edit starts again, in the new names.
  const others = renaming
    ? [...request.edits.values(), ...merge.renamed.edits, ...live.edits].map(({ ref }) => ref)
    : [];
  let count = request.edits.size;
  for (const [key, ref] of new Map([...touched, ...others].map((one) => [itemKey(one), one]))) {
    const [edit, own, about] = [request.edits.get(key), holdingOf(after, ref), { ...request.id, ...ref }];
    const base = edit && !renaming ? nextBase(edit, mergeEdit(live.after, edit)) : holdingOf(live.after, ref);
    const reclaimed = mayReclaim ? reclaimedIn(catalog, live.after, after, ref) : undefined;
    if (isSameHolding(base, own) && !reclaimed) {
      if (edit) kept.push({ event: { event: 'ChangeItemDropped', ...about } });
      yield;
      continue;
    }
    if (!isSameHolding(base, edit?.base ?? {}))
      kept.push({ event: { event: 'ChangeEditStarted', ...about, ...keysFor(base) }, definition: base.definition });
    const by = asked.has(key) ? command : (edit?.command ?? command);
    kept.push({
      event: { event: 'ChangeEdited', ...about, ...keysFor(own), command: by, reclaimed },
      definition: own.definition,
    });
    if (!edit && ++count > LIMITS.bundleItems)
      throw new Refusal('PAYLOAD_TOO_LARGE', 'The change would have more items than the limit of 50,000.');
    yield;
  }
  return kept;
}

const keysFor = ({ definition, packageId }: Holding): { hash?: string; packageId?: string } => ({
  ...(definition && { hash: definition.hash }),
  packageId,
});
