/** The work grows with the square of the length, and nobody misspells by hand what is longer. */
const LONGEST_WORD = 128;

/** Edits between two words, a swap of neighbours counting as one. Gives up past `most`. */
export function editDistance(left: string, right: string, most: number): number {
  if (left.length > LONGEST_WORD || Math.abs(left.length - right.length) > most) return Infinity;
  let shared = 0;
  while (shared < left.length && left[shared] === right[shared]) shared++;
  const [from, to] = [left.slice(shared), right.slice(shared)];
  let twoBack: number[] = [];
  let previous = Array.from({ length: to.length + 1 }, (_, column) => column);
  for (let row = 1; row <= from.length; row++) {
    const current = [row];
    for (let column = 1; column <= to.length; column++) {
      const swapped = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      current[column] = Math.min(
        (previous[column] ?? Infinity) + 1,
        (current[column - 1] ?? Infinity) + 1,
        (previous[column - 1] ?? Infinity) + (from[row - 1] === to[column - 1] ? 0 : 1),
        swapped ? (twoBack[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    if (Math.min(...current) > most) return Infinity;
    [twoBack, previous] = [previous, current];
  }
  return previous[to.length] ?? Infinity;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const lower = word.toLowerCase();
  let most = Math.min(4, Math.max(1, Math.floor(word.length / 3)));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (candidate === word) continue;
    const distance = editDistance(lower, candidate.toLowerCase(), most);
    if (distance > most) continue;
    best = candidate;
    if (distance <= 1) break;
    most = distance - 1;
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}
