import { bodyHashOf, type Decision, isItemEvent, type ItemEdit } from '@metaledger/catalog';
import { diffJson, type JsonDiff } from '@metaledger/json';
import { type Definition, itemKey, type ItemRef, refOf, withPartsRenamed } from '@metaledger/model';
import { assertDiffFits, heap, inSlices } from '@metaledger/platform';
import type { ItemAction, ItemDifference } from './reply-parts';

const actionOf = (before: unknown, after: unknown, renamedFrom: string | undefined): ItemAction['action'] =>
  !after ? 'delete' : renamedFrom !== undefined ? 'rename' : before ? 'update' : 'create';

/** A renamed item is listed once, under its new name. What an upgrade does to organizations' items has its own list. */
export function itemActions({ effects, organizations }: Decision): ItemAction[] {
  const following = new Set(organizations?.map(itemKey));
  return effects.flatMap(({ event }) => {
    if (!isItemEvent(event) || following.has(itemKey(event))) return [];
    if (event.event === 'ItemDeleted' && event.renamedTo !== undefined) return [];
    const { parentHash, renamedFrom, renamedParts: renamed } = event;
    const action = actionOf(parentHash, bodyHashOf(event), renamedFrom);
    return { ...refOf(event), action, ...(renamedFrom && { renamedFrom }), ...(renamed && { renamed }) };
  });
}

/** Diffs bodies for one reply, and refuses once that grows too large. */
export function boundedDiffer(): (before: Definition | undefined, after: Definition | undefined) => JsonDiff {
  let [keys, characters] = [0, 0];
  return (before, after) => {
    const diff = diffJson(before?.body, after?.body);
    for (const { path } of [...diff.added, ...diff.removed, ...diff.changed]) {
      keys++;
      characters += path.length;
    }
    assertDiffFits(keys, characters);
    return diff;
  };
}

export interface Pair extends Pick<ItemAction, 'renamedFrom' | 'renamed'> {
  ref: ItemRef;
  before?: Definition;
  after?: Definition;
  /** The packages, if the item moves from one to the other. */
  move?: { from: string | null; to: string | null };
}

/** What an edit does to the body that its name has now. A name that is only given up makes no pair. */
export function pairsOf({ ref, definition: after, renaming = {} }: ItemEdit, current?: Definition): Pair[] {
  const { source, to, was, parts } = renaming;
  const before = was ?? (to === undefined ? current : undefined);
  return (before ?? after) ? [{ ref, before, after, renamedFrom: source?.ref.name, renamed: parts }] : [];
}

/** A renamed part is compared with itself, so that it does not show as one removal and one addition. */
export async function differencesOf(pairs: Iterable<Pair>): Promise<ItemDifference[]> {
  const differences: ItemDifference[] = [];
  const differ = boundedDiffer();
  await inSlices(pairs, ({ ref, before, after, move, renamedFrom, renamed }) => {
    heap.forWork.assertRoom();
    const erased = before?.isErased === true || after?.isErased === true;
    const diff = erased
      ? { erased, ...differ(undefined, undefined) }
      : differ(renamed ? before?.withBody(withPartsRenamed(before.body, renamed)) : before, after);
    if (move) diff.changed.push({ path: '_packageId', ...move });
    const action = actionOf(before, after, renamedFrom);
    differences.push({ ...ref, action, ...(renamedFrom && { renamedFrom }), ...(renamed && { renamed }), ...diff });
  });
  return differences;
}

interface Listed {
  ref: ItemRef;
  base: Definition;
  packageId?: string;
}

/** The items in which two sets differ, in order. A move to another package counts, and shows at the path `_packageId`. */
export async function differingPairs(before: readonly Listed[], after: readonly Listed[]): Promise<Pair[]> {
  const [was, is] = [before, after].map((items) => new Map(items.map((item) => [itemKey(item.ref), item])));
  const pairs: Pair[] = [];
  await inSlices([...new Set([...before, ...after].map(({ ref }) => itemKey(ref)))].sort(), (key) => {
    heap.forWork.assertRoom();
    const [old, current] = [was?.get(key), is?.get(key)];
    const ref = (current ?? old)?.ref;
    const moved = old && current && old.packageId !== current.packageId;
    if (!ref || (!moved && current?.base.sameAs(old?.base))) return;
    const move = moved ? { from: old.packageId ?? null, to: current.packageId ?? null } : undefined;
    pairs.push({ ref, before: old?.base, after: current?.base, move });
  });
  return pairs;
}
