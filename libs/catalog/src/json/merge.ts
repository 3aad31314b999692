import { dotted, isObject, sameJson } from './json';

/** A place where two sides differ from their base, and from each other. A value that is absent is undefined. */
export interface Conflict {
  path: string;
  base: unknown;
  change: unknown;
  live: unknown;
}

export type Side = 'change' | 'live';

type Entries = Map<string, unknown>;

/** In these lists a text is a name, which stands for its entry. Elsewhere, as in `["stage", "=", "won"]`, it is not. */
const LISTS_OF_NAMES = /(^|\.)(columns|fields|\w+Fields)$/;

/**
 * Merges two bodies that started from `base`. Maps merge by key, and lists by the `id`, `name` or `field` of their
 * entries, which is also how a path names an entry. `settle` is asked about each conflict.
 */
export function mergeJson(
  base: unknown,
  change: unknown,
  live: unknown,
  settle: (conflict: Conflict) => Side,
  path = '',
): unknown {
  if (isIdentical(base, live) || isIdentical(change, live)) return change;
  if (isIdentical(base, change)) return live;
  const [was = new Map<string, unknown>(), ours, theirs] = [base, change, live].map((side) => entriesOf(side, path));
  if (!ours || !theirs || Array.isArray(change) !== Array.isArray(live)) {
    if (sameJson(base, change)) return live;
    if (sameJson(base, live) || sameJson(change, live)) return change;
    return settle({ path, base, change, live }) === 'change' ? change : live;
  }
  // The order of a map's keys means something only for an object's fields.
  const settleOrder = Array.isArray(change) || path === 'fields' ? settle : (): Side => 'change';
  const merged = mergeOrder(was, ours, theirs, (orders) => settleOrder({ path, ...orders }))
    .map((key) => [key, mergeJson(was.get(key), ours.get(key), theirs.get(key), settle, dotted(path, key))] as const)
    .filter(([, value]) => value !== undefined);
  return Array.isArray(change) ? merged.map(([, value]) => value) : Object.fromEntries(merged);
}

const isIdentical = (left: unknown, right: unknown): boolean =>
  left === right || (typeof left === 'object' && JSON.stringify(left) === JSON.stringify(right));

/** Nothing for a value that can only be replaced whole. */
function entriesOf(value: unknown, path: string): Entries | undefined {
  if (!Array.isArray(value)) return isObject(value) ? new Map(Object.entries(value)) : undefined;
  const entries: Entries = new Map();
  for (const entry of value as unknown[]) {
    const key = isObject(entry) ? (entry.id ?? entry.name ?? entry.field) : LISTS_OF_NAMES.test(path) && entry;
    if ((typeof key !== 'string' && typeof key !== 'number') || entries.has(String(key))) return undefined;
    entries.set(String(key), entry);
  }
  return entries;
}

/** The order is that of the side which moved entries. What only the other side has keeps the entry that follows it. */
function mergeOrder(
  base: Entries,
  change: Entries,
  live: Entries,
  settle: (orders: Omit<Conflict, 'path'>) => Side,
): string[] {
  const [was = [], ours = [], theirs = []] = [base, change, live].map((side) =>
    [...side.keys()].filter((key) => base.has(key) && change.has(key) && live.has(key)),
  );
  const isDisputed = !sameJson(was, ours) && !sameJson(was, theirs) && !sameJson(ours, theirs);
  const keepsLive = isDisputed ? settle({ base: was, change: ours, live: theirs }) === 'live' : sameJson(was, ours);
  const [first, second] = keepsLive ? [live, change] : [change, live];
  const ahead = new Map<string, string[]>();
  const waiting: string[] = [];
  for (const key of second.keys()) {
    if (!first.has(key)) waiting.push(key);
    else ahead.set(key, waiting.splice(0));
  }
  return [...[...first.keys()].flatMap((key) => [...(ahead.get(key) ?? []), key]), ...waiting];
}
