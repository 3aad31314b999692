import { bodyHashOf, diffJson, isItemEvent, itemKey, refOf } from '@metaledger/catalog';
import type { Definition, Fact, ItemRef, JsonDiff } from '@metaledger/catalog';
import { heap } from './memory/heap';
import { assertDiffFits } from './memory/size-checks';
import { inSlices } from './pacing/pacer';
import type { ItemDifference } from './reply-parts';

export const actionOf = (before: unknown, after: unknown): ItemDifference['action'] =>
  !after ? 'delete' : before ? 'update' : 'create';

export const itemActions = (facts: readonly Fact[]): (ItemRef & { action: ItemDifference['action'] })[] =>
  facts.flatMap(({ event }) =>
    isItemEvent(event) ? [{ ...refOf(event), action: actionOf(event.parentHash, bodyHashOf(event)) }] : [],
  );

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

export interface Pair {
  ref: ItemRef;
  before?: Definition;
  after?: Definition;
  /** The packages, if the item moves from one to the other. */
  move?: { from: string | null; to: string | null };
}

export async function differencesOf(pairs: Iterable<Pair>): Promise<ItemDifference[]> {
  const differences: ItemDifference[] = [];
  const differ = boundedDiffer();
  await inSlices(pairs, ({ ref, before, after, move }) => {
    heap.forWork.assertRoom();
    const diff = differ(before, after);
    if (move) diff.changed.push({ path: '_packageId', ...move });
    differences.push({ ...ref, action: actionOf(before, after), ...diff });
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
