import { type Checkpoint, fromBase64, NotProven, type VerifierKey } from './checkpoint';
import { provesInclusion } from './merkle-proofs';
import { leafHash } from './merkle-tree';

/** C2SP's tlog-proof. Its extra data is the commit's header. */

const FIRST_LINE = 'c2sp.org/tlog-proof@v1';

export const proofFile = (header: string, index: number, proof: readonly Buffer[], signedCheckpoint: string): string =>
  [
    FIRST_LINE,
    `extra ${Buffer.from(header).toString('base64')}`,
    `index ${index}`,
    ...proof.map((hash) => hash.toString('base64')),
    '',
    signedCheckpoint,
  ].join('\n');

/** The header that a proof file proves, and the checkpoint that has it. */
export function openProofFile(text: string, key: VerifierKey): { header: string; seq: number; checkpoint: Checkpoint } {
  const end = text.indexOf('\n\n');
  const [first, extra = '', place = '', ...lines] = text.slice(0, Math.max(0, end)).split('\n');
  if (first !== FIRST_LINE) throw new NotProven(`It is not a whole proof file, which starts with "${FIRST_LINE}".`);
  const header = extra.startsWith('extra ') ? fromBase64(extra.slice('extra '.length)) : undefined;
  const index = /^index (0|[1-9]\d{0,14})$/.exec(place)?.[1];
  const proof = lines.flatMap((line) => fromBase64(line) ?? []).filter(({ length }) => length === 32);
  if (!header || index === undefined || proof.length !== lines.length)
    throw new NotProven('A line before its checkpoint is damaged.');
  const checkpoint = key.open(text.slice(end + 2));
  if (!provesInclusion(proof, leafHash(header), Number(index), checkpoint))
    throw new NotProven('Its checkpoint does not hold that commit at that place.');
  return { header: header.toString(), seq: Number(index) + 1, checkpoint };
}
