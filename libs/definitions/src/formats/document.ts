/** A parsed file, which can say where a value stands. */
export interface Document {
  value: unknown;
  /** The line of the deepest part of a path that the file has. */
  lineOf(path: readonly string[]): number;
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
