import { type Definition, diffJson, itemKey, type ItemRef } from '@metaledger/catalog';
import { inSlices } from '@metaledger/ledger';
import type { ItemDifference } from '../replies';

export const actionOf = (before: unknown, after: unknown): ItemDifference['action'] =>
  !after ? 'delete' : before ? 'update' : 'create';

export const differenceOf = (
  ref: ItemRef,
  before: Definition | undefined,
  after: Definition | undefined,
): ItemDifference => ({
  ...ref,
  action: actionOf(before, after),
  ...diffJson(before?.body, after?.body),
});

interface Listed {
  ref: ItemRef;
  base: Definition;
  packageId?: string;
}

/** How two sets of items differ. A move to another package counts, at the path `_packageId`. */
export async function differencesBetween(
  before: readonly Listed[],
  after: readonly Listed[],
): Promise<ItemDifference[]> {
  const [was, is] = [before, after].map((items) => new Map(items.map((item) => [itemKey(item.ref), item])));
  const differences: ItemDifference[] = [];
  await inSlices([...new Set([...before, ...after].map(({ ref }) => itemKey(ref)))].sort(), (key) => {
    const [old, current] = [was?.get(key), is?.get(key)];
    const ref = (current ?? old)?.ref;
    const moved = old && current && old.packageId !== current.packageId;
    if (!ref || (!moved && current?.base.sameAs(old?.base))) return;
    const difference = differenceOf(ref, old?.base, current?.base);
    if (moved)
      difference.changed.push({ path: '_packageId', from: old.packageId ?? null, to: current.packageId ?? null });
    differences.push(difference);
  });
  return differences;
}
