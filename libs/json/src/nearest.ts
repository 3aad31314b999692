import { distance } from 'fastest-levenshtein';

/** The work grows with the square of the length, and nobody misspells by hand what is longer. */
const LONGEST_WORD = 128;

/** Edits between two words, or Infinity if their lengths differ by more than `most`. Two swapped letters count as one. */
export function editDistance(left: string, right: string, most: number): number {
  if (left.length > LONGEST_WORD || Math.abs(left.length - right.length) > most) return Infinity;
  const edits = distance(left, right);
  const isSwapAt = (at: number): boolean =>
    left.slice(0, at) + left.charAt(at + 1) + left.charAt(at) + left.slice(at + 2) === right;
  return edits === 2 && [...Array(left.length).keys()].some(isSwapAt) ? 1 : edits;
}

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const lower = word.toLowerCase();
  let most = Math.min(4, Math.max(1, Math.floor(word.length / 3)));
  let best: string | undefined;
  for (const candidate of candidates) {
    if (candidate === word) continue;
    const edits = editDistance(lower, candidate.toLowerCase(), most);
    if (edits > most) continue;
    best = candidate;
    if (edits <= 1) break;
    most = edits - 1;
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string {
  const meant = nearest(word, candidates);
  return meant === undefined ? '' : ` Did you mean "${meant}"?`;
}
