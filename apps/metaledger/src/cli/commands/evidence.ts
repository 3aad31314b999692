import {
  createReadStream,
  createWriteStream,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { openPromise } from 'yauzl';
import { type EvidenceManifest, FILES, NOT_PROVEN } from '@metaledger/audit/evidence/manifest';
import { verifyEvidence } from '@metaledger/audit/evidence/verify-evidence';
import { api } from '@metaledger/client';
import { ChainBroken, NotProven, VerifierKey } from '@metaledger/event-log';
import { wrongCall } from '../../terminal/failure';
import { clearProgress, color, counted, print, printJson, progress, safe } from '../../terminal/terminal';
import { connect, cutShort, type ServerOptions } from '../server';
import { keyFrom, reportFailure } from './proofs';

const NAMES: readonly string[] = Object.values(FILES);

/** The files are checked before they are put in place, so a folder never holds a part of the evidence. */
export async function evidence(
  options: ServerOptions & { since?: string; until?: string; out: string },
): Promise<void> {
  const { since, until, out } = options;
  if (existsSync(out) && (!statSync(out).isDirectory() || readdirSync(out).some((name) => NAMES.includes(name))))
    throw wrongCall(`${out} is a file, or holds evidence already. Name a new folder.`);
  const server = connect(options);
  const key = keyFrom(await (await server.open(api.get('/log/key'))).text());
  const { body } = await server.open(api.get('/log/evidence', { query: { since, until } }));
  mkdirSync(out, { recursive: true });
  const partial = mkdtempSync(join(out, '.partial-'));
  try {
    progress(() => 'Fetching the evidence', true);
    const zip = join(partial, 'evidence.zip');
    await pipeline(body ?? [], createWriteStream(zip))
      .then(() => unzip(zip, partial))
      .catch((error: unknown) => {
        throw (error as NodeJS.ErrnoException).syscall === undefined ? cutShort(server) : error;
      });
    const manifest = await verifyFolder(partial, key);
    for (const name of NAMES) renameSync(join(partial, name), join(out, name));
    clearProgress();
    if (options.json) printJson(manifest);
    else print(`Wrote the evidence for ${describePeriod(manifest)} to ${safe(out)}. Start with ${FILES.report}.`);
  } finally {
    rmSync(partial, { recursive: true, force: true });
  }
}

async function unzip(file: string, folder: string): Promise<void> {
  const zip = await openPromise(file);
  for await (const entry of zip.eachEntry())
    if (NAMES.includes(entry.fileName))
      await pipeline(await zip.openReadStreamPromise(entry), createWriteStream(join(folder, entry.fileName)));
}

function verifyFolder(folder: string, key: VerifierKey): Promise<EvidenceManifest> {
  return verifyEvidence((name) => {
    if (!statSync(join(folder, name), { throwIfNoEntry: false })?.isFile()) throw new NotProven(`${name} is missing.`);
    return createReadStream(join(folder, name));
  }, key);
}

function describePeriod({ since, until, madeAt, first, last }: EvidenceManifest): string {
  const commits = `${counted(last - first + 1, 'commit')} from ${since ?? 'the start'}`;
  if (since !== null && since > madeAt) return `${commits}, which had not come yet at ${madeAt}`;
  return `${commits} to ${until === null || until > madeAt ? madeAt : until}`;
}

export async function verifyEvidenceIn(folder: string, { key, json }: { key: string; json?: boolean }): Promise<void> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw wrongCall(`There is no folder ${folder}.${/\.zip$/i.test(folder) ? ' Unpack the ZIP file first.' : ''}`);
  try {
    const manifest = await verifyFolder(folder, keyFrom(key));
    const others = readdirSync(folder).filter((name) => !NAMES.includes(name) && !name.startsWith('.'));
    const notProven = [...NOT_PROVEN, ...others.map((name) => `${name} is no part of the evidence.`)];
    if (json) printJson({ ok: true, ...manifest, notProven });
    else {
      print(`${color.green('Proven')}: no file was edited, and the log has just these ${describePeriod(manifest)}.`);
      print('This check has its limits:');
      for (const limit of notProven) print(`  - ${safe(limit)}`);
    }
  } catch (error) {
    reportFailure(error instanceof ChainBroken ? new NotProven(error.message) : error, json);
  }
}
