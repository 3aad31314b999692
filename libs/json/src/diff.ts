import { type Entries, entriesOf } from './entries';
import { dotted, isObject, sameJson } from './json';

export interface JsonDiff {
  added: { path: string; value: unknown }[];
  removed: { path: string; value: unknown }[];
  changed: { path: string; from: unknown; to: unknown }[];
}

/** It matches the entries of lists as a merge does. A path has an entry's place: in the old list if it is removed, and else in the new. */
export function diffJson(before: unknown, after: unknown): JsonDiff {
  const diff: JsonDiff = { added: [], removed: [], changed: [] };
  const visit = (from: unknown, to: unknown, path: string): void => {
    if (from === to) return;
    if (from === undefined) diff.added.push({ path, value: to });
    else if (to === undefined) diff.removed.push({ path, value: from });
    else if (isObject(from) && isObject(to))
      visitEntries(new Map(Object.entries(from)), new Map(Object.entries(to)), path, false);
    else if (Array.isArray(from) && Array.isArray(to)) visitEntries(...matched(from, to, path), path, true);
    else diff.changed.push({ path, from, to });
  };
  const visitEntries = (left: Entries, right: Entries, path: string, isList: boolean): void => {
    const [was, is] = [[...left.keys()], [...right.keys()]];
    // The order of `fields` is their display order, so it is the one order of keys that counts.
    if (
      (isList || path === 'fields') &&
      !sameJson(
        was.filter((key) => right.has(key)),
        is.filter((key) => left.has(key)),
      )
    )
      diff.changed.push({ path, from: was, to: is });
    const places = new Map<string, number>(
      isList ? [was, is].flatMap((keys) => keys.map((key, at) => [key, at] as const)) : [],
    );
    for (const key of new Set([...was, ...is]))
      visit(left.get(key), right.get(key), dotted(path, places.get(key) ?? key));
  };
  visit(before ?? {}, after ?? {}, '');
  return diff;
}

/** Entries with no keys are matched by their places, counted from the end for those that both lists end with. */
function matched(from: readonly unknown[], to: readonly unknown[], path: string): [Entries, Entries] {
  const [left, right] = [entriesOf(from, path), entriesOf(to, path)];
  if (left && right) return [left, right];
  let tail = 0;
  while (tail < Math.min(from.length, to.length) && sameJson(from.at(-1 - tail), to.at(-1 - tail))) tail++;
  const byPlace = (list: readonly unknown[]): Entries =>
    new Map(list.map((entry, at) => [String(at < list.length - tail ? at : at - list.length), entry]));
  return [byPlace(from), byPlace(to)];
}
