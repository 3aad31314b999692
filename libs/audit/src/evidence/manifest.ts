import { z } from 'zod';
import { CheckpointSigner, NotProven, VerifierKey } from '@metaledger/event-log';

export const FILES = {
  manifest: 'manifest.txt',
  records: 'records.ndjson',
  proof: 'last-record.tlog-proof',
  checkpoint: 'checkpoint.txt',
  commits: 'commits.csv',
  exceptions: 'exceptions.csv',
  refusals: 'refusals.csv',
  tokens: 'tokens.csv',
  report: 'report.html',
} as const;

/** No checkpoint starts like this, so the key's signature on one cannot pass for the other. */
const FIRST_LINE = 'Metaledger evidence, version 1';

const Manifest = z.object({
  since: z.iso.datetime().nullable(),
  until: z.iso.datetime().nullable(),
  madeAt: z.iso.datetime(),
  madeBy: z.string(),
  /** The commits of the period. If it has none, `last` is one less than `first`. */
  first: z.int().min(1),
  last: z.int().min(0),
  /** How many commits the log had. */
  size: z.int().min(1),
  files: z.record(z.string(), z.string()),
});
export type EvidenceManifest = z.infer<typeof Manifest>;

export type EvidencePeriod = Omit<EvidenceManifest, 'files'>;

/** The records go one commit past each end of the period, which shows that nothing was left out there. */
export const recordSpanOf = ({ first, last, size }: EvidencePeriod): { from: number; to: number } => ({
  from: Math.max(1, first - 1),
  to: Math.min(size, last + 1),
});

export const signManifest = (manifest: EvidenceManifest, signer: CheckpointSigner): string =>
  signer.signNote(`${FIRST_LINE}\n${JSON.stringify(manifest, null, 2)}\n`);

export function openManifest(note: string, key: VerifierKey): EvidenceManifest {
  const text = key.openNote(note, FILES.manifest);
  if (!text.startsWith(`${FIRST_LINE}\n`))
    throw new NotProven(
      `${FILES.manifest} does not start with "${FIRST_LINE}". A newer Metaledger may have written it.`,
    );
  return Manifest.parse(JSON.parse(text.slice(FIRST_LINE.length)));
}

export const NOT_PROVEN = [
  'Refusals, tokens and gains of access rest on the signature of the node that listed them. No proof shows that those lists are complete.',
  'The records hold the hashes of the definitions, and not their text. An export of the log has that.',
  "Times are those of the nodes' clocks, and an actor is whoever held the credential.",
  'Whoever has the signing key could sign a rewritten log. Only a checkpoint that was kept elsewhere, as by `metaledger witness`, would show that.',
];
