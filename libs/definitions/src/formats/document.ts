/** A parsed file, which can say where a value stands. */
export interface Document {
  value: unknown;
  /** The line of the deepest part of a path that the file has. */
  lineOf(path: readonly string[]): number;
  /** The file's text, if it came from one. */
  text?: string;
}

export interface Position {
  line: number;
  column: number;
}

export const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;

/** Follows a dotted path through a tree as far as it goes. A key may itself hold dots, as `account.owner` does. */
export function descend<Node>(
  root: Node,
  path: readonly string[],
  child: (node: Node, key: string) => Node | undefined,
): Node {
  for (let length = 1; length <= path.length; length++) {
    const next = child(root, path.slice(0, length).join('.'));
    if (next !== undefined) return descend(next, path.slice(length), child);
  }
  return root;
}

/** What may stand in a file between the characters of a string: a quote, the indent of a folded line, or a backslash. */
const FILLER = /^[\s"'`\\]/;

const MOST_STARTS = 1000;

/** Finds a character of a string in a file, from the line at which its key stands. */
export function positionOfCharacter(text: string, line: number, value: string, offset: number): Position | undefined {
  const lineStart = text.split('\n', line - 1).reduce((length, before) => length + before.length + 1, 0);
  const wanted = value.trim();
  const opening = /^[^\s"'`\\]{1,24}/.exec(wanted)?.[0] ?? wanted.charAt(0);
  let start = text.indexOf(opening, lineStart);
  for (let tries = 0; start >= 0 && tries < MOST_STARTS; tries++, start = text.indexOf(opening, start + 1)) {
    const places = placesOf(wanted, text, start);
    const at = places?.[offset - value.search(/\S/)] ?? places?.at(-1);
    if (at !== undefined) return { line: lineAt(text, at), column: at - text.lastIndexOf('\n', at - 1) };
  }
  return undefined;
}

/** Where each character of a string stands, if it starts at `start`. It follows the escapes and folded lines of any format. */
function placesOf(value: string, text: string, start: number): number[] | undefined {
  const places: number[] = [];
  let at = start;
  for (const wanted of value.split('')) {
    const escape = /^\\(u[\da-f]{4}|[nrt])/i.exec(text.slice(at, at + 6))?.[0];
    if (escape && wanted !== '\\') at += escape.length - 1;
    else if (!(/\s/.test(wanted) && /\s/.test(text.charAt(at))))
      for (; text[at] !== wanted; at++) if (!FILLER.test(text.charAt(at))) return undefined;
    places.push(at++);
  }
  return places;
}
