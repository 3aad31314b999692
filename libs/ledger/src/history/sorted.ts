/** How many entries of an ascending list are at most `value`. */
export function countUpTo(list: readonly number[], value: number): number {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((list[middle] ?? Infinity) <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The next few values. Unlike a `for` loop that breaks, it leaves the iterator open. */
export function take(values: Iterator<number>, most: number): number[] {
  const taken: number[] = [];
  while (taken.length < most) {
    const next = values.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}

export interface Span {
  /** Both ends are exclusive. */
  after: number;
  before: number;
  descending: boolean;
}

const has = (list: readonly number[], value: number): boolean => list[countUpTo(list, value) - 1] === value;

/** The numbers of a span that are in every list of `all`, and in some list of `any` if that is given. */
export function* matching(
  span: Span,
  all: readonly (readonly number[])[],
  any?: readonly (readonly number[])[],
): Generator<number> {
  const [shortest, ...others] = all.toSorted((left, right) => left.length - right.length);
  const [first, last] = shortest
    ? [countUpTo(shortest, span.after), countUpTo(shortest, span.before - 1) - 1]
    : [span.after + 1, span.before - 1];
  for (let step = 0; step <= last - first; step++) {
    const at = span.descending ? last - step : first + step;
    const value = shortest?.[at] ?? at;
    if (others.every((list) => has(list, value)) && (any?.some((list) => has(list, value)) ?? true)) yield value;
  }
}

/** The numbers of several lists that run the same way, in that order and each once. */
export function* merged(lists: readonly Iterator<number>[], descending: boolean): Generator<number> {
  const next = (list: Iterator<number>): number | undefined => take(list, 1)[0];
  const heads = lists.map(next);
  for (;;) {
    const left = heads.filter((head) => head !== undefined);
    if (left.length === 0) return;
    const value = descending ? Math.max(...left) : Math.min(...left);
    yield value;
    for (const [at, list] of lists.entries()) if (heads[at] === value) heads[at] = next(list);
  }
}
