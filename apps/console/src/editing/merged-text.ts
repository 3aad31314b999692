import { mergeJson } from '@metaledger/json/merge';
import { syntaxErrorIn } from '../code/syntax';

export interface MergedText {
  text: string;
  /** The paths that both sides have changed. There it has the value of `mine`. */
  clashes: string[];
}

/** Two texts that started from `original`. Nothing if one is no JSON, or has a number that a parse would round. */
export function mergedText(original: string, mine: string, theirs: string): MergedText | undefined {
  if (syntaxErrorIn(mine) !== undefined || /[:,[]\s*-?[\d.]{17}/.test(mine)) return undefined;
  const clashes: string[] = [];
  const [base, change, live] = [original, mine, theirs].map((text) => JSON.parse(text) as unknown);
  const merged = mergeJson(base, change, live, {
    settle({ path }) {
      clashes.push(path);
      return 'change';
    },
  });
  return { text: JSON.stringify(merged, null, 2), clashes };
}
