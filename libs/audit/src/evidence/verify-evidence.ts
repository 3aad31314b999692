import { createHash } from 'node:crypto';
import {
  checkedEntry,
  EMPTY,
  hashOf,
  type Head,
  linesOf,
  NO_PAYLOAD,
  NotProven,
  openProofFile,
  type VerifierKey,
} from '@metaledger/event-log';
import type { CommitContent } from '@metaledger/ledger';
import type { LogCommit } from '../audit.replies';
import { COMMIT_COLUMNS, rowsOfCommit } from '../tables/commit-rows';
import { csvOf } from '../tables/csv';
import { type EvidenceManifest, type EvidencePeriod, FILES, openManifest, recordSpanOf } from './manifest';

/** The bytes of one file of the evidence. It throws `NotProven` if there is none. */
export type EvidenceFolder = (name: string) => AsyncIterable<Buffer>;

const LARGEST_MANIFEST = 64 * 1024;

/** Checks that no file was edited, and that the records are all the commits of the period. It holds one commit at a time. */
export async function verifyEvidence(folder: EvidenceFolder, key: VerifierKey): Promise<EvidenceManifest> {
  const note = await textOf(folder, FILES.manifest, LARGEST_MANIFEST);
  if (note.includes('\r'))
    throw new NotProven(`The ends of the lines in ${FILES.manifest} were changed, as Git or an editor may do.`);
  const manifest = openManifest(note, key);
  // A note may have other lines beside its signature, and a manifest has none.
  if (!/\n\n[^\n]+\n$/.test(note)) throw new NotProven(`${FILES.manifest} was changed after it was written.`);
  for (const name of Object.values(FILES).filter((one) => one !== FILES.manifest)) {
    if ((await digestOf(folder(name))) !== manifest.files[name])
      throw new NotProven(
        `${name} was changed after it was written. Saving it again from a spreadsheet or an editor does that too.`,
      );
  }
  const proven = openProofFile(await textOf(folder, FILES.proof), key);
  const checkpoint = key.open(await textOf(folder, FILES.checkpoint));
  if (checkpoint.size !== manifest.size || !checkpoint.root.equals(proven.checkpoint.root))
    throw new NotProven('The proof and the checkpoint are not of the log that the manifest names.');
  const rows = await digestOf(commitRows(folder, manifest, { seq: proven.seq, hash: hashOf(proven.header) }));
  if (rows !== manifest.files[FILES.commits])
    throw new NotProven(`${FILES.commits} does not say what the records say.`);
  return manifest;
}

/** The proof holds the last record to the checkpoint, and each record holds the one before it by its hash. */
async function* commitRows(folder: EvidenceFolder, manifest: EvidenceManifest, proven: Head): AsyncGenerator<string> {
  const { from, to } = recordSpanOf(manifest);
  let previous: Head | undefined = from === 1 ? EMPTY : undefined;
  yield csvOf([COMMIT_COLUMNS]);
  for await (const line of linesOf(decoded(folder(FILES.records)))) {
    const head = { seq: (previous?.seq ?? from - 1) + 1, hash: hashOf(line) };
    const { header } = checkedEntry<CommitContent>(
      { ...head, id: '', header: line, payload: NO_PAYLOAD, hashChecked: true },
      previous,
    );
    const place = placeOf(header.ts, manifest);
    if (place !== (head.seq < manifest.first ? 'before' : head.seq > manifest.last ? 'after' : 'inside'))
      throw new NotProven(`The period is not complete: commit ${head.seq} lies ${place} it.`);
    if (place === 'inside') yield csvOf(rowsOfCommit({ ...header, hash: head.hash } satisfies LogCommit));
    previous = head;
  }
  if (previous?.seq !== to || proven.seq !== to || proven.hash !== previous.hash)
    throw new NotProven('The records do not end in the commit that the proof is for.');
}

function placeOf(ts: string, { since, until }: EvidencePeriod): 'before' | 'inside' | 'after' {
  if (since !== null && Date.parse(ts) < Date.parse(since)) return 'before';
  return until !== null && Date.parse(ts) > Date.parse(until) ? 'after' : 'inside';
}

async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
}

async function textOf(folder: EvidenceFolder, name: string, longest = Infinity): Promise<string> {
  let text = '';
  for await (const part of decoded(folder(name)))
    if ((text += part).length > longest) throw new NotProven(`${name} is too large to be what it is called.`);
  return text;
}

async function digestOf(chunks: AsyncIterable<Buffer | string>): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of chunks) hash.update(chunk);
  return `sha256:${hash.digest('hex')}`;
}
