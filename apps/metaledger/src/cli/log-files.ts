import { createReadStream, statSync } from 'node:fs';
import { isBackup, linesOf, type LogRecord, recordsOfLines } from '@metaledger/event-log';
import { decodeChunks } from '@metaledger/platform/files/text';
import { Failure, wrongCall } from '../terminal/failure';

export function assertFile(file: string): void {
  if (statSync(file, { throwIfNoEntry: false })?.isDirectory() !== false) throw wrongCall(`There is no file ${file}.`);
}

/** Enough of a file to tell what it is. A pipe is left unread. */
export async function startOf(file: string): Promise<string> {
  if (statSync(file).isFIFO()) return '';
  for await (const start of decodeChunks(createReadStream(file, { highWaterMark: 128 }))) return start;
  return '';
}

export const linesOfFile = (file: string): AsyncIterable<string> =>
  linesOf(decodeChunks(createReadStream(file, { highWaterMark: 1024 * 1024 })));

/** A backup is renamed into place, and a restore reads it twice. A pipe or a device allows neither. */
export function assertRegularFile(file: string): void {
  assertFile(file);
  if (!statSync(file).isFile()) throw wrongCall(`${file} is a pipe or a device. A backup must be an ordinary file.`);
}

export async function* recordsOfFile(file: string): AsyncGenerator<LogRecord> {
  assertFile(file);
  let isEmpty = true;
  if (isBackup(await startOf(file)))
    throw new Failure(`${file} is a backup, not an export. \`restore\` verifies a backup before it writes anything.`);
  for await (const record of recordsOfLines(linesOfFile(file))) {
    isEmpty = false;
    yield record;
  }
  if (isEmpty) throw new Failure(`${file} is empty, and an export holds at least one commit.`);
}
