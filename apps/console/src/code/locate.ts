import type { Diagnostic } from '@codemirror/lint';
import { type Node, type ParseError, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { Finding } from '../api/replies';
import { words } from '../format';

interface Span {
  from: number;
  to: number;
}

/** The deepest node on a dotted path. A key may itself hold dots, so the longest key that fits is taken. */
function nodeAt(node: Node, path: string): Node {
  const children = (node.children ?? []).map((child, index) =>
    node.type === 'array'
      ? { key: String(index), value: child }
      : { key: String(child.children?.[0]?.value), value: child.children?.[1] },
  );
  const [match] = children
    .filter(({ key }) => path === key || path.startsWith(`${key}.`))
    .sort((one, other) => other.key.length - one.key.length);
  if (!match?.value) return node;
  return path === match.key ? match.value : nodeAt(match.value, path.slice(match.key.length + 1));
}

export type Spot = Pick<Finding, 'path' | 'range'>;

/** Where a character of a string stands in the JSON text, in which an escape takes several. */
function offsetIn(text: string, string: Node, index: number): number {
  let at = string.offset + 1;
  for (let left = index; left > 0; left--) at += text[at] !== '\\' ? 1 : text[at + 1] === 'u' ? 6 : 2;
  return at;
}

/** An object or a list is marked at its key or its bracket, so that a finding does not underline all of it. */
function spanIn(text: string, tree: Node | undefined, { path, range }: Spot): Span {
  if (!tree) return { from: 0, to: 0 };
  const node = nodeAt(tree, path);
  if (range && node.type === 'string' && range.end <= String(node.value).length)
    return { from: offsetIn(text, node, range.start), to: offsetIn(text, node, range.end) };
  if (!node.children) return { from: node.offset, to: node.offset + node.length };
  const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  return key ? { from: key.offset, to: key.offset + key.length } : { from: node.offset, to: node.offset + 1 };
}

export const spanOf = (text: string, spot: Spot): Span => spanIn(text, parseTree(text), spot);

/** The first syntax error, or else each finding at its place. */
export function diagnosticsFor(text: string, findings: readonly Finding[]): Diagnostic[] {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (first) {
    const message = `${words(printParseErrorCode(first.error))}.`;
    return [{ from: first.offset, to: first.offset + first.length, severity: 'error', message }];
  }
  return findings.map(({ severity, rule, message, hint, ...spot }) => ({
    ...spanIn(text, tree, spot),
    severity,
    source: rule,
    message: `${message} ${hint}`,
  }));
}
