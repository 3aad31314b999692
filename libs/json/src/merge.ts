import { type Entries, entriesOf } from './entries';
import { dotted, sameJson } from './json';

/** A place where two sides differ from their base, and from each other. A value that is absent is undefined. */
export interface Conflict {
  path: string;
  base: unknown;
  change: unknown;
  live: unknown;
  /** Set if the values are the orders of a list's entries. */
  isOrder?: true;
}

export type Side = 'change' | 'live';

type Sides = [base: Entries, change: Entries, live: Entries];

export interface Referee {
  settle: (conflict: Conflict) => Side;
  /** Places that are conflicts for as long as the two sides differ there, whatever the base has. */
  disputed?: readonly Pick<Conflict, 'path' | 'isOrder'>[];
}

/**
 * Merges two bodies that started from `base`. Maps and lists merge by their entries, and a path names an entry by its key.
 */
export function mergeJson(base: unknown, change: unknown, live: unknown, referee: Referee, path = ''): unknown {
  const { settle } = referee;
  const disputed = referee.disputed?.filter((place) => path === '' || `${place.path}.`.startsWith(`${path}.`)) ?? [];
  if (isIdentical(change, live) || (disputed.length === 0 && isIdentical(base, live))) return change;
  if (isIdentical(base, change)) return live;
  const here = disputed.find((place) => place.path === path);
  const sides = here && !here.isOrder ? undefined : entriesOfSides(base, change, live, path);
  if (!sides) {
    if (sameJson(base, change)) return live;
    if (sameJson(change, live) || (!here && sameJson(base, live))) return change;
    return settle({ path, base, change, live }) === 'change' ? change : live;
  }

  const [was, ours, theirs] = sides;
  // The order of a map's keys means something only for an object's fields.
  const settleOrder = Array.isArray(change) || path === 'fields' ? settle : (): Side => 'change';
  const order = mergeOrder(sides, here !== undefined, (orders) => settleOrder({ path, ...orders, isOrder: true }));
  return assemble(change, order, (key) =>
    mergeJson(was.get(key), ours.get(key), theirs.get(key), { settle, disputed }, dotted(path, key)),
  );
}

/** The live body, but with the base's value at the paths of some conflicts. Merged from there, they are the only ones. */
export function rebaseJson(
  base: unknown,
  change: unknown,
  live: unknown,
  kept: ReadonlySet<string>,
  path = '',
): unknown {
  if (isIdentical(base, live) || isIdentical(base, change) || isIdentical(change, live)) return live;
  const sides = entriesOfSides(base, change, live, path);
  if (!sides) return kept.has(path) ? base : live;
  const [was, ours, theirs] = sides;
  const order = kept.has(path) ? [...was.keys(), ...theirs.keys()] : [...theirs.keys(), ...was.keys()];
  return assemble(live, [...new Set(order)], (key) =>
    rebaseJson(was.get(key), ours.get(key), theirs.get(key), kept, dotted(path, key)),
  );
}

/** A list or a map, as `like` is one. */
function assemble(like: unknown, keys: readonly string[], valueOf: (key: string) => unknown): unknown {
  const entries = keys.map((key) => [key, valueOf(key)] as const).filter(([, value]) => value !== undefined);
  return Array.isArray(like) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

const isIdentical = (left: unknown, right: unknown): boolean =>
  left === right || (typeof left === 'object' && JSON.stringify(left) === JSON.stringify(right));

/** Nothing unless all three can be taken apart in the same way. A base that is absent is empty. */
function entriesOfSides(base: unknown, change: unknown, live: unknown, path: string): Sides | undefined {
  const isList = Array.isArray(change);
  const [was, ours, theirs] = [base ?? (isList ? [] : {}), change, live].map((side) =>
    Array.isArray(side) === isList ? entriesOf(side, path) : undefined,
  );
  return was && ours && theirs && [was, ours, theirs];
}

/** The order is that of the side which moved entries. What only the other side has keeps the entry that follows it. */
function mergeOrder(
  [base, change, live]: Sides,
  wasDisputed: boolean,
  settle: (orders: Omit<Conflict, 'path'>) => Side,
): string[] {
  const [was = [], ours = [], theirs = []] = [base, change, live].map((side) =>
    [...side.keys()].filter((key) => base.has(key) && change.has(key) && live.has(key)),
  );
  const isDisputed = !sameJson(was, ours) && (wasDisputed || !sameJson(was, theirs)) && !sameJson(ours, theirs);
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
