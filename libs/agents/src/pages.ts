import { dotted } from '@metaledger/json';
import { namedEntriesOf } from './named-paths';

/** About 8,000 tokens. */
const PAGE_CHARACTERS = 30_000;
export const PAGE_ENTRIES = 100;

const LONGEST_TEXT = 2000;

/** For a line of a list, whose label or message a user may have made as long as a whole body. */
export const clipped = <Value>(value: Value): Value =>
  JSON.parse(JSON.stringify(value), (_, part: unknown) =>
    typeof part === 'string' && part.length > LONGEST_TEXT ? `${part.slice(0, LONGEST_TEXT)}…` : part,
  ) as Value;

const sizeOf = (value: unknown): number => JSON.stringify(value).length;

/** How many of the first entries fit a page. One always does. */
function fitting(sizes: readonly number[]): number {
  let total = 0;
  const over = sizes.findIndex((size) => (total += size) > PAGE_CHARACTERS);
  return over < 0 ? sizes.length : Math.max(1, over);
}

/** One page of several lists, taken as if they were one. */
export function pageOfLists(lists: Record<string, readonly unknown[]>, offset = 0): Record<string, unknown> {
  const all = Object.entries(lists).flatMap(([list, entries]) => entries.map((entry) => ({ list, entry })));
  const next = all.slice(offset, offset + PAGE_ENTRIES).map(clipped);
  const page = next.slice(0, fitting(next.map(sizeOf)));
  const shown = Object.keys(lists).map((name): [string, unknown] => [
    name,
    page.filter(({ list }) => list === name).map(({ entry }) => entry),
  ]);
  return { ...Object.fromEntries(shown), ...nextOffset(offset + page.length, all.length) };
}

/** As many of some entries as fit. They are the ones from `offset` on, among `total`. */
export function pageFrom<Entry>(
  entries: readonly Entry[],
  offset: number,
  total: number,
): [Entry[], { nextOffset?: number }] {
  const lines = entries.map(clipped);
  const page = lines.slice(0, fitting(lines.map(sizeOf)));
  return [page, nextOffset(offset + page.length, total)];
}

export interface ValuePage {
  value: unknown;
  /** The paths of large parts that were left out, to be read by themselves. */
  omitted?: string[];
  nextOffset?: number;
  partial?: string;
}

/** A value whole if it fits, and else some of its parts. What has no named parts is cut as JSON text. */
export function pageOfValue(value: unknown, path = '', offset = 0): ValuePage {
  if (sizeOf(value) <= PAGE_CHARACTERS && offset === 0) return { value };
  const entries = namedEntriesOf(value);
  if (!entries) {
    const [text, end] = [JSON.stringify(value), offset + PAGE_CHARACTERS];
    return {
      partial: 'This is a piece of JSON text.',
      value: text.slice(offset, end),
      ...nextOffset(end, text.length),
    };
  }
  const parts = entries.slice(offset).map(([key, part]) => ({ key, part, size: sizeOf(part) }));
  const isLarge = ({ size }: { size: number }): boolean => size > PAGE_CHARACTERS / 2;
  const page = parts.slice(
    0,
    fitting(parts.map((one) => one.key.length + (isLarge(one) ? path.length : one.size) + 4)),
  );
  const small = page.filter((one) => !isLarge(one));
  return {
    partial: 'This is not the whole value. Read on with "offset" and "path", and edit it only with patch_item.',
    value: Array.isArray(value)
      ? small.map(({ part }) => part)
      : Object.fromEntries(small.map(({ key, part }) => [key, part])),
    omitted: page.filter(isLarge).map(({ key }) => dotted(path, key)),
    ...nextOffset(offset + page.length, entries.length),
  };
}

const nextOffset = (end: number, total: number): { nextOffset?: number } => (end < total ? { nextOffset: end } : {});
