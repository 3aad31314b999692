/** The driver takes no collation, so a text is turned into bytes that sort as a dictionary would sort it. */

/** The alphabets and syllabaries lie below this. Other characters go by their code points. */
const RANKED = 0x3400;
const MOST_CHARACTERS = 500;
const LETTERS = Array.from('abcdefghijklmnopqrstuvwxyz');

type Ranks = Map<string, number[]>;

/** A character that counts as two letters, as ß does, gets the ranks of both. One that is passed over gets none. */
function ranksBy(sensitivity: 'base' | 'accent' | 'variant'): Ranks {
  const collator = new Intl.Collator('en', { sensitivity });
  const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
  const characters = Array.from({ length: RANKED }, (_, code) => String.fromCharCode(code));
  const groups: string[][] = [];
  for (const text of ['', ...pairs, ...characters].sort((left, right) => collator.compare(left, right))) {
    const last = groups.at(-1);
    if (last && collator.compare(last[0] ?? '', text) === 0) last.push(text);
    else groups.push([text]);
  }
  const rankOf = new Map(groups.flatMap((group, rank) => group.map((text) => [text, rank] as const)));
  return new Map(
    groups.flatMap((group) => {
      const ranks = Array.from(group[0] ?? '', (letter) => rankOf.get(letter) ?? 0);
      return group.map((text) => [text, ranks] as const);
    }),
  );
}

let levels: Ranks[] | undefined;

/** Letters come first, then their accents, then their case. */
export function alphabeticalKey(text: string): Buffer {
  levels ??= (['base', 'accent', 'variant'] as const).map(ranksBy);
  const characters = Array.from(text.slice(0, MOST_CHARACTERS).normalize('NFKC'));
  const bytes: number[] = [];
  for (const ranks of levels) {
    for (const character of characters)
      for (const rank of ranks.get(character) ?? [RANKED * 2 + (character.codePointAt(0) ?? 0)])
        bytes.push(rank >> 16, (rank >> 8) & 0xff, rank & 0xff);
    bytes.push(0, 0, 0);
  }
  return Buffer.from(bytes);
}
