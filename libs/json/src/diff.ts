import { dotted, isObject, own } from './json';

export interface JsonDiff {
  added: { path: string; value: unknown }[];
  removed: { path: string; value: unknown }[];
  changed: { path: string; from: unknown; to: unknown }[];
}

const childrenOf = (value: object): Record<string, unknown> => ({ ...value });

export function diffJson(before: unknown, after: unknown): JsonDiff {
  const diff: JsonDiff = { added: [], removed: [], changed: [] };
  const visit = (from: unknown, to: unknown, path: string): void => {
    if (from === to) return;
    if (from === undefined) diff.added.push({ path, value: to });
    else if (to === undefined) diff.removed.push({ path, value: from });
    else if ((isObject(from) && isObject(to)) || (Array.isArray(from) && Array.isArray(to))) {
      const [left, right] = [childrenOf(from), childrenOf(to)];
      const [leftKeys, rightKeys] = [Object.keys(left), Object.keys(right)];
      if (path === 'fields' && isReordered(leftKeys, rightKeys))
        diff.changed.push({ path, from: leftKeys, to: rightKeys });
      for (const key of new Set([...leftKeys, ...rightKeys])) visit(own(left, key), own(right, key), dotted(path, key));
    } else diff.changed.push({ path, from, to });
  };
  visit(before ?? {}, after ?? {}, '');
  return diff;
}

/** The order of `fields` is their display order, so it is the one key order that a diff reports. */
function isReordered(before: string[], after: string[]): boolean {
  const [was, is] = [new Set(before), new Set(after)];
  return before.filter((key) => is.has(key)).join() !== after.filter((key) => was.has(key)).join();
}
