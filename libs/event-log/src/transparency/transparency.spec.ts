import { hash } from 'node:crypto';
import { CheckpointSigner, NotProven, VerifierKey } from './checkpoint';
import { consistencyProof, inclusionProof, provesConsistency, provesInclusion } from './merkle-proofs';
import { leafHash, MerkleTree } from './merkle-tree';
import { openProofFile, proofFile } from './proof-file';

const LEAVES = Array.from({ length: 70 }, (_, n) => `leaf ${n}`);
const tree = new MerkleTree();
for (const leaf of LEAVES) tree.add(leaf);
const headAt = (size) => ({ size, root: tree.hashOf(0, size) });
const sizes = LEAVES.map((_, at) => at + 1);
const below = (size) => Array.from({ length: size }, (_, at) => at);
const spoilt = (proof) => [
  ...proof.map((_, at) => proof.with(at, leafHash('other'))),
  ...(proof.length > 0 ? [proof.slice(1)] : []),
  [...proof, leafHash('other')],
];

/** The recursive definitions of RFC 6962, section 2.1, with nothing kept. */
const sha256 = (...parts) => hash('sha256', Buffer.concat(parts.map((part) => Buffer.from(part))), 'buffer');
const half = ({ length }) => 2 ** Math.ceil(Math.log2(length) - 1);
const rootOf = (leaves) =>
  leaves.length === 1
    ? sha256([0], leaves[0])
    : sha256([1], rootOf(leaves.slice(0, half(leaves))), rootOf(leaves.slice(half(leaves))));
function subproof(from, leaves, isWhole) {
  if (from === leaves.length) return isWhole ? [] : [rootOf(leaves)];
  const [left, right] = [leaves.slice(0, half(leaves)), leaves.slice(half(leaves))];
  return from <= left.length
    ? [...subproof(from, left, isWhole), rootOf(right)]
    : [...subproof(from - left.length, right, false), rootOf(left)];
}

it('has the roots of the standard, at every size and across its chunks', () => {
  for (const size of sizes) expect(headAt(size).root).toEqual(rootOf(LEAVES.slice(0, size)));
  const [many, large] = [below(4100).map(String), new MerkleTree()];
  for (const leaf of many) large.add(leaf);
  expect(large.hashOf(0, 4099)).toEqual(rootOf(many.slice(0, 4099)));
});

it('proves each leaf at its place and at no other, and refuses a spoilt proof', () => {
  for (const size of sizes.slice(0, 35)) {
    for (const index of below(size)) {
      const proof = inclusionProof(tree, index, size);
      const proves = (given, at) => provesInclusion(given, leafHash(LEAVES[index]), at, headAt(size));
      expect(below(size + 1).filter((at) => proves(proof, at))).toEqual([index]);
      expect(spoilt(proof).some((given) => proves(given, index))).toBe(false);
    }
  }
});

it("gives the standard's consistency proofs, and accepts no other", () => {
  const other = (size) => ({ size, root: leafHash('other') });
  for (const to of sizes.slice(0, 35)) {
    for (const from of sizes.slice(0, to)) {
      const proof = consistencyProof(tree, from, to);
      expect(proof).toEqual(subproof(from, LEAVES.slice(0, to), true));
      expect(provesConsistency(proof, headAt(from), headAt(to))).toBe(true);
      const wrong = [
        ...spoilt(proof).map((given) => [given, headAt(from), headAt(to)]),
        [proof, other(from), headAt(to)],
        [proof, headAt(from), other(to)],
      ];
      expect(wrong.some(([given, older, newer]) => provesConsistency(given, older, newer))).toBe(false);
    }
  }
});

describe('a proof file', () => {
  const signerOf = (seed, origin = 'example/log') => new CheckpointSigner(origin, Buffer.alloc(32, seed));
  const [signer, stranger] = [signerOf(1), signerOf(2)];
  const key = VerifierKey.parse(signer.verifierKey.text);
  const fileBy = (by) => proofFile(LEAVES[4], 4, inclusionProof(tree, 4, 7), by.sign(headAt(7)));

  it('opens with a signature of a witness beside ours', () => {
    const cosigned = fileBy(signer) + signerOf(3, 'witness').sign(headAt(7)).split('\n\n')[1];
    expect(openProofFile(cosigned, key)).toMatchObject({ header: 'leaf 4', seq: 5, checkpoint: { size: 7 } });
  });

  it("is refused with another's key, or with any one character changed", () => {
    const file = fileBy(signer);
    const changed = below(file.length).map(
      (at) => `${file.slice(0, at)}${file[at] === '1' ? '2' : '1'}${file.slice(at + 1)}`,
    );
    for (const text of [fileBy(stranger), fileBy(signerOf(1, 'other/log')), '', ...changed])
      expect(() => openProofFile(text, key)).toThrow(NotProven);
  });

  it('needs a key whose id is its own', () => {
    expect(VerifierKey.parse(key.text.replace('example', 'another'))).toBeUndefined();
  });
});
