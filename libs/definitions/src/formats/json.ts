import { type Node, parseTree, printParseErrorCode, stripComments, visit } from 'jsonc-parser';
import { LIMITS } from '@metaledger/model';
import { Unreadable } from '../errors';
import { descend, type Document, lineAt } from './document';
import { assertExact } from './numbers';

/** A bundle wraps its items in two more levels. */
const DEEPEST = LIMITS.nesting + 2;

/** JSON, with comments and trailing commas allowed. A key that is given twice is refused, since one value would be lost. */
export function parseJson(text: string): Document {
  const trailingCommas = check(text);
  const parts = [-1, ...trailingCommas].map((start, at) => text.slice(start + 1, trailingCommas[at]));
  let tree: Node | undefined;
  return {
    value: parseChecked(parts.join(' ')),
    lineOf(path) {
      tree ??= parseTree(text, [], { allowTrailingComma: true });
      const node = tree && descend(tree, path, childOf);
      return lineAt(text, (node?.parent?.type === 'property' ? node.parent : node)?.offset ?? 0);
    },
  };
}

function parseChecked(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(stripComments(text));
  }
}

const childOf = (node: Node, key: string): Node | undefined =>
  node.type === 'array'
    ? node.children?.[Number(key)]
    : node.children?.find(({ children }) => children?.[0]?.value === key)?.children?.[1];

/** Throws at the first failure. Returns the offsets of trailing commas. */
function check(text: string): number[] {
  const scopes: Set<string>[] = [];
  const trailingCommas: number[] = [];
  let comma: number | undefined;
  const enter = (_offset: number, _length: number, line: number): void => {
    comma = undefined;
    if (scopes.push(new Set()) > DEEPEST)
      throw new Unreadable(`It is nested deeper than the limit of ${LIMITS.nesting} levels.`, line + 1);
  };
  const leave = (): void => {
    if (comma !== undefined) trailingCommas.push(comma);
    comma = undefined;
    scopes.pop();
  };
  visit(
    text,
    {
      onObjectBegin: enter,
      onArrayBegin: enter,
      onObjectEnd: leave,
      onArrayEnd: leave,
      onSeparator: (character, offset) => (comma = character === ',' ? offset : undefined),
      onLiteralValue(_value, offset, length, line) {
        comma = undefined;
        assertExact(text.slice(offset, offset + length), line + 1);
      },
      onObjectProperty(key, _offset, _length, line) {
        if (scopes.at(-1)?.has(key)) throw new Unreadable(`The key ${JSON.stringify(key)} is given twice.`, line + 1);
        scopes.at(-1)?.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const reason = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase();
        throw new Unreadable(
          text.trim() ? `It is not valid JSON: ${reason} at column ${column + 1}.` : 'The file is empty.',
          line + 1,
        );
      },
    },
    { allowTrailingComma: true },
  );
  return trailingCommas;
}
