import { existsSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { api, type MetaledgerClient } from '@metaledger/client';
import {
  type Checkpoint,
  hashOf,
  NotProven,
  openProofFile,
  provesConsistency,
  VerifierKey,
} from '@metaledger/event-log';
import { decodeText } from '@metaledger/platform/files/text';
import type * as Replies from '../../replies';
import { EXIT, Failure, wrongCall } from '../../terminal/failure';
import { color, counted, print, printJson, safe } from '../../terminal/terminal';
import { printCommit } from '../commit-report';
import { assertFile } from '../log-files';
import { connect, type ServerOptions } from '../server';

const LARGEST_FILE = 256 * 1024 * 1024;

/** An editor or a mail program may have changed the ends of its lines, which are no part of what it proves. */
function readSigned(file: string): string {
  assertFile(file);
  if (statSync(file).size > LARGEST_FILE) throw new Failure(`${file} is too large to be a proof or a checkpoint.`);
  const lines = decodeText(readFileSync(file))
    .trim()
    .split(/\r\n|\r|\n/);
  return `${lines.map((line) => line.trimEnd()).join('\n')}\n`;
}

export function keyFrom(given: string): VerifierKey {
  const key = VerifierKey.parse(given.trim()) ?? (existsSync(given) && VerifierKey.parse(readSigned(given).trim()));
  if (!key) throw wrongCall('--key must be the whole line that /log/key gives, or a file that holds it.');
  return key;
}

export function reportFailure(error: unknown, json: boolean | undefined): void {
  if (!(error instanceof NotProven)) throw error;
  process.exitCode = EXIT.failed;
  if (json) printJson({ ok: false, message: error.message });
  else print(`${color.red('Not proven')}: ${safe(error.message)}`);
}

const shown = ({ origin, size, root }: Checkpoint): object => ({ origin, size, root: root.toString('base64') });

export function verifyProof({ proof, key, json }: { proof: string; key: string; json?: boolean }): void {
  try {
    const { header, seq, checkpoint } = openProofFile(readSigned(proof), keyFrom(key));
    const commit = { ...(JSON.parse(header) as Replies.LogCommit), hash: hashOf(header) };
    if (json) printJson({ ok: true, seq, commit, checkpoint: shown(checkpoint) });
    else {
      print(`${color.green('Proven')}: this is commit ${seq} of ${checkpoint.size} in ${safe(checkpoint.origin)}.`);
      printCommit(commit);
    }
  } catch (error) {
    reportFailure(error, json);
  }
}

/** The state file is replaced only by a checkpoint that extends it, so after a failure it is the evidence. */
export async function witness(options: ServerOptions & { state: string; key: string }): Promise<void> {
  const { state, json } = options;
  if (!existsSync(dirname(state))) throw wrongCall(`There is no folder ${dirname(state)}.`);
  const [key, server] = [keyFrom(options.key), connect(options)];
  const open = (note: string, whose: string): Checkpoint => {
    try {
      return key.open(note);
    } catch (error) {
      throw error instanceof NotProven ? new NotProven(`${whose} is refused. ${error.message}`) : error;
    }
  };
  try {
    // An empty file is refused too, since starting afresh would hide whatever emptied it.
    const older = existsSync(state) ? open(readSigned(state), `The file ${state}`) : undefined;
    const note = await (await server.open(api.get('/log/checkpoint'))).text();
    const newer = open(note, "The server's reply");
    if (older) await assertExtends(server, older, newer);
    replaceFile(state, note);
    if (json) printJson({ ok: true, checkpoint: shown(newer), previous: older && shown(older) });
    else if (!older) print(`Kept a first checkpoint, of ${counted(newer.size, 'commit')}.`);
    else
      print(`${color.green('Consistent')}: the log had ${counted(older.size, 'commit')}, and has ${newer.size} now.`);
  } catch (error) {
    reportFailure(error, json);
  }
}

async function assertExtends(server: MetaledgerClient, older: Checkpoint, newer: Checkpoint): Promise<void> {
  if (newer.size < older.size)
    throw new NotProven(`The log was cut: it had ${counted(older.size, 'commit')}, and has ${newer.size} now.`);
  const { proof } = await server.get('/log/consistency', { query: { from: older.size, to: newer.size } });
  if (
    !provesConsistency(
      proof.map((hash) => Buffer.from(hash, 'base64')),
      older,
      newer,
    )
  )
    throw new NotProven(
      `The log was rewritten: it no longer starts with the ${counted(older.size, 'commit')} that it had.`,
    );
}

function replaceFile(file: string, text: string): void {
  const target = existsSync(file) ? realpathSync(file) : file;
  const partial = `${target}.${process.pid}.partial`;
  try {
    writeFileSync(partial, text, { flush: true });
    renameSync(partial, target);
  } finally {
    rmSync(partial, { force: true });
  }
}
