import {
  type Conflict,
  isObject,
  type JsonObject,
  mergeJson,
  rebaseJson,
  type Referee,
  sameJson,
  type Side,
} from '@metaledger/json';
import { ERASED_KEY, type Identities, type ItemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { ChangeEdit, Holding } from './change-request-state';
import { holdingOf, isSameHolding } from './holdings';

/** Where a conflict about an item's package stands. */
const PACKAGE_PATH = '_packageId';

export interface MergedEdit {
  readonly ref: ItemRef;
  /** The command that last edited it. */
  readonly command?: string;
  readonly live: Holding;
  /** Where a conflict is open, it has the change's value. */
  readonly result: Holding;
  readonly identities?: Identities;
  readonly copiedFrom?: string;
  readonly conflicts: readonly (Conflict & { take?: Side })[];
}

const known = new WeakMap<ChangeEdit, MergedEdit>();

/** What one edit makes of the item as it is now. */
export function mergeEdit(catalog: Catalog, edit: ChangeEdit): MergedEdit {
  const { ref, command, base, own, resolutions, copiedFrom } = edit;
  const [live, last] = [holdingOf(catalog, ref), known.get(edit)];
  if (last && last.live.definition === live.definition && last.live.packageId === live.packageId) return last;
  if ([base, own, live].some(({ definition }) => definition?.isErased) || resolutions.some((one) => ERASED_KEY in one))
    return { ref, command, live, result: { ...own, definition: own.definition?.asErased() }, conflicts: [] };
  const conflicts: MergedEdit['conflicts'][number][] = [];
  const settled = new Map(resolutions.map((resolution) => [resolution.path, resolution]));
  const settle = (conflict: Conflict): Side => {
    const resolution = settled.get(conflict.path);
    const take = resolution && sameJson(resolution.live, conflict.live) ? resolution.take : undefined;
    conflicts.push({ ...conflict, take });
    return take ?? 'change';
  };
  // A value that was given up must not come back unseen, even if the live one returns to what it was.
  const disputed = resolutions.filter(({ take }) => take === 'live');
  const result = mergeHoldings(base, own, live, { settle, disputed });
  const merged = { ref, command, live, result, conflicts, copiedFrom };
  known.set(edit, merged);
  return merged;
}

export const openConflicts = ({ conflicts }: MergedEdit): Conflict[] => conflicts.filter(({ take }) => !take);

/**
 * What a further edit starts from. That is the live item, since its author read a preview. But a preview hides the
 * live value of an open conflict, so there the old base stays, and the conflict with it.
 */
export function nextBase({ base, own }: ChangeEdit, merged: MergedEdit): Holding {
  const { live } = merged;
  const open = new Set(openConflicts(merged).map(({ path }) => path));
  if (open.size === 0) return live;
  if (!own.definition || !live.definition) return base;
  const body = rebaseJson(base.definition?.body, own.definition.body, live.definition.body, open);
  return {
    definition: isObject(body) ? live.definition.withBody(body) : undefined,
    packageId: (open.has(PACKAGE_PATH) ? base : live).packageId,
  };
}

function mergeHoldings(base: Holding, own: Holding, live: Holding, referee: Referee): Holding {
  const [was, ours, theirs] = [base, own, live].map(({ definition }) => definition);
  if (!ours || !theirs) {
    if (ours === theirs) return {};
    const isDisputed = referee.disputed?.some(({ path }) => path === '') ?? false;
    if (isSameHolding(base, live) && !isDisputed) return own;
    return referee.settle({ path: '', base: was?.body, change: ours?.body, live: theirs?.body }) === 'change'
      ? own
      : live;
  }
  const isUntouched = was?.hash === theirs.hash && !referee.disputed?.length;
  const body = isUntouched ? ours.body : (mergeJson(was?.body, ours.body, theirs.body, referee) as JsonObject);
  return {
    definition: body === ours.body ? ours : theirs.withBody(body),
    packageId: mergeJson(base.packageId, own.packageId, live.packageId, referee, PACKAGE_PATH) as string | undefined,
  };
}
