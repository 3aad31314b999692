import type { Definition } from '../definition';
import type { ItemRef } from '../item-ref';
import { isObject, sameJson } from '../json/json';
import { type Conflict, mergeJson, type Side } from '../json/merge';
import type { Catalog } from '../state/catalog';
import type { Edit, Holding } from '../state/change-request';
import { holdingOf } from './holdings';

/** Where a conflict about an item's package stands. */
const PACKAGE_PATH = '_packageId';

export interface MergedEdit {
  readonly ref: ItemRef;
  readonly live: Holding;
  /** Where a conflict is open, it has the change's value. */
  readonly result: Holding;
  readonly conflicts: readonly (Conflict & { take?: Side })[];
}

const known = new WeakMap<Edit, MergedEdit>();

/** What one edit makes of the item as it is now. */
export function mergeEdit(catalog: Catalog, edit: Edit): MergedEdit {
  const { ref, base, own, resolutions } = edit;
  const [live, last] = [holdingOf(catalog, ref), known.get(edit)];
  if (last && last.live.definition === live.definition && last.live.packageId === live.packageId) return last;
  const conflicts: MergedEdit['conflicts'][number][] = [];
  const settled = new Map(resolutions.map((resolution) => [resolution.path, resolution]));
  const result = mergeHoldings(base, own, live, (conflict) => {
    const resolution = settled.get(conflict.path);
    const take = resolution && sameJson(resolution.live, conflict.live) ? resolution.take : undefined;
    conflicts.push({ ...conflict, take });
    return take ?? 'change';
  });
  const merged = { ref, live, result, conflicts };
  known.set(edit, merged);
  return merged;
}

export const openConflicts = ({ conflicts }: MergedEdit): Conflict[] => conflicts.filter(({ take }) => !take);

/**
 * What a further edit starts from. That is the live item, since its author read a preview. But a preview hides the
 * live value of an open conflict, so there the old base stays, and the conflict with it.
 */
export function nextBase(edit: Edit, merged: MergedEdit): Holding {
  if (openConflicts(merged).length === 0) return merged.live;
  return mergeHoldings(edit.own, edit.base, merged.result, () => 'live');
}

export function mergeHoldings(
  base: Holding,
  own: Holding,
  live: Holding,
  settle: (conflict: Conflict) => Side,
): Holding {
  const definition = mergeBodies(base.definition, own.definition, live.definition, settle);
  if (!definition) return {};
  if (!own.definition || !live.definition) return { definition, packageId: (own.definition ? own : live).packageId };
  const packageId = mergeJson(base.packageId, own.packageId, live.packageId, settle, PACKAGE_PATH);
  return { definition, packageId: packageId as string | undefined };
}

function mergeBodies(
  base: Definition | undefined,
  own: Definition | undefined,
  live: Definition | undefined,
  settle: (conflict: Conflict) => Side,
): Definition | undefined {
  if (base?.hash === live?.hash) return own;
  const body = mergeJson(base?.body, own?.body, live?.body, settle);
  return isObject(body) ? (own?.body === body ? own : live?.withBody(body)) : undefined;
}
