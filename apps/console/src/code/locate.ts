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

/** An object or a list is marked at its key or its bracket, so that a finding does not underline all of it. */
function spanIn(tree: Node | undefined, path: string): Span {
  if (!tree) return { from: 0, to: 0 };
  const node = nodeAt(tree, path);
  if (!node.children) return { from: node.offset, to: node.offset + node.length };
  const key = node.parent?.type === 'property' ? node.parent.children?.[0] : undefined;
  return key ? { from: key.offset, to: key.offset + key.length } : { from: node.offset, to: node.offset + 1 };
}

export const spanOf = (text: string, path: string): Span => spanIn(parseTree(text), path);

/** The first syntax error, or else each finding at its place. */
export function diagnosticsFor(text: string, findings: readonly Finding[]): Diagnostic[] {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  const [first] = errors;
  if (first) {
    const message = `${words(printParseErrorCode(first.error))}.`;
    return [{ from: first.offset, to: first.offset + first.length, severity: 'error', message }];
  }
  return findings.map(({ path, severity, rule, message, hint }) => ({
    ...spanIn(tree, path),
    severity,
    source: rule,
    message: `${message} ${hint}`,
  }));
}
