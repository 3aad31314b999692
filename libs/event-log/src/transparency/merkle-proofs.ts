import { type MerkleTree, nodeHash, splitOf } from './merkle-tree';

/** The proofs of RFC 6962. Making one and checking one take the same way down the tree. */

export interface TreeHead {
  readonly size: number;
  readonly root: Buffer;
}

interface Span {
  start: number;
  end: number;
}

/** The way from the root towards a leaf: the subtrees beside it, lowest first, and the one at which it stopped. */
function descend(size: number, leaf: number, isThere: (span: Span) => boolean): { siblings: Span[]; last: Span } {
  const siblings: Span[] = [];
  let [start, end] = [0, size];
  while (!isThere({ start, end })) {
    const middle = start + splitOf(end - start);
    siblings.unshift(leaf < middle ? { start: middle, end } : { start, end: middle });
    [start, end] = leaf < middle ? [start, middle] : [middle, end];
  }
  return { siblings, last: { start, end } };
}

const siblingsOfLeaf = (index: number, size: number): Span[] =>
  descend(size, index, ({ start, end }) => end - start === 1).siblings;

const wayToEndOf = (from: number, to: number): ReturnType<typeof descend> =>
  descend(to, from - 1, ({ end }) => end === from);

export const inclusionProof = (tree: MerkleTree, index: number, size: number): Buffer[] =>
  siblingsOfLeaf(index, size).map(({ start, end }) => tree.hashOf(start, end));

export function provesInclusion(
  proof: readonly Buffer[],
  leaf: Buffer,
  index: number,
  { size, root }: TreeHead,
): boolean {
  if (index >= size) return false;
  const siblings = siblingsOfLeaf(index, size);
  if (siblings.length !== proof.length) return false;
  const isLeft = (at: number): boolean => (siblings[at] as Span).start < index;
  return proof
    .reduce((below, other, at) => (isLeft(at) ? nodeHash(other, below) : nodeHash(below, other)), leaf)
    .equals(root);
}

/** Shows that the tree of `to` leaves starts with the tree of `from`. */
export function consistencyProof(tree: MerkleTree, from: number, to: number): Buffer[] {
  if (from === 0) return [];
  const { siblings, last } = wayToEndOf(from, to);
  // The verifier has the old root already.
  return (last.start === 0 ? siblings : [last, ...siblings]).map(({ start, end }) => tree.hashOf(start, end));
}

export function provesConsistency(proof: readonly Buffer[], older: TreeHead, newer: TreeHead): boolean {
  if (older.size === 0 || older.size > newer.size) return older.size === 0 && proof.length === 0;
  const { siblings, last } = wayToEndOf(older.size, newer.size);
  const [first, ...rest] = last.start === 0 ? [older.root, ...proof] : proof;
  if (!first || rest.length !== siblings.length) return false;
  let [oldRoot, newRoot] = [first, first];
  for (const [at, other] of rest.entries()) {
    const isLeft = (siblings[at] as Span).start < older.size;
    if (isLeft) oldRoot = nodeHash(other, oldRoot);
    newRoot = isLeft ? nodeHash(other, newRoot) : nodeHash(newRoot, other);
  }
  return oldRoot.equals(older.root) && newRoot.equals(newer.root);
}
