import { applyEdits, findNodeAtLocation, modify, type Node, parseTree } from 'jsonc-parser';
import type { Json } from '../api/replies';

/** Edits of a JSON text that leave all else in it as it is: unknown keys, their order, and every digit of a number. */

export type At = readonly (string | number)[];

export type TextEdit = (text: string) => string;

const FORMAT = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

function nodeAt(text: string, at: At): Node | undefined {
  const tree = parseTree(text);
  return tree && findNodeAtLocation(tree, [...at]);
}

const replaced = (text: string, { offset, length }: Node, content: string): string =>
  applyEdits(text, [{ offset, length, content }]);

/** With no value, it removes what is there. An index of -1 appends. */
export function setAt(at: At, value: unknown): TextEdit {
  if (value !== undefined) return (text) => applyEdits(text, modify(text, [...at], value, FORMAT));
  return (text) => {
    const node = nodeAt(text, at);
    const entry = node?.parent?.type === 'property' ? node.parent : node;
    const place = entry?.parent?.children?.indexOf(entry);
    return place === undefined ? text : rearrange(at.slice(0, -1), (entries) => entries.toSpliced(place, 1))(text);
  };
}

export const renameKey =
  (at: At, key: string): TextEdit =>
  (text) => {
    const old = nodeAt(text, at)?.parent?.children?.[0];
    return old ? replaced(text, old, JSON.stringify(key)) : text;
  };

/** Moves an entry of a list or of a map to another place among the others. */
export const moveEntry = (container: At, from: number, to: number): TextEdit =>
  rearrange(container, (entries) => entries.toSpliced(from, 1).toSpliced(to, 0, entries[from] ?? ''));

function rearrange(container: At, change: (entries: string[]) => string[]): TextEdit {
  return (text) => {
    const node = nodeAt(text, container);
    const [first, last] = [node?.children?.[0], node?.children?.at(-1)];
    if (!node?.children || !first || !last) return text;
    const entries = change(node.children.map(({ offset, length }) => text.slice(offset, offset + length)));
    const [start, end] = [
      text.slice(node.offset, first.offset),
      text.slice(last.offset + last.length, node.offset + node.length),
    ];
    const inside = entries.length === 0 ? start.trim() + end.trim() : start + entries.join(`,${start.slice(1)}`) + end;
    return replaced(text, node, inside);
  };
}

export const valueAt = (value: unknown, at: At): unknown =>
  at.reduce(
    (owner, step) =>
      typeof owner === 'object' && owner !== null && Object.hasOwn(owner, step) ? (owner as Json)[step] : undefined,
    value,
  );
