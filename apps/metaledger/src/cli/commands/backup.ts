import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  backupLines,
  type BackupReport,
  ChainBroken,
  isBackup,
  restore as restoreLog,
  STREAMS,
} from '@metaledger/event-log';
import { Failure, wrongCall } from '../failure';
import { assertRegularFile, linesOfFile, startOf } from '../log-files';
import { type StoreOptions, withStore } from '../store';
import { counted, counting, print, printJson, safe } from '../terminal';

const LACKS = 'A backup lacks the sealing key, the signing key, and the records in datasources. Keep those separately.';

function report(summary: string, { heads, cutShort }: BackupReport, { json }: StoreOptions): void {
  const { seq = 0, hash = '' } = heads.catalog ?? {};
  const cuts = STREAMS.filter((stream) => cutShort[stream] !== undefined);
  if (json) printJson({ heads, ...(cuts.length > 0 && { cutShort }), note: LACKS });
  else {
    print(`${summary}: ${counted(seq, 'commit')}, with the head ${seq}:${hash}\n${LACKS}`);
    for (const stream of cuts)
      print(`The ${stream} stream stops after seq ${heads[stream]?.seq ?? 0}. ${safe(cutShort[stream] ?? '')}`);
  }
}

/** It is written under another name first, so that a failure leaves an older backup whole. */
export async function backup(file: string, options: StoreOptions & { salvage?: boolean }): Promise<void> {
  if (!existsSync(dirname(file))) throw wrongCall(`There is no folder ${dirname(file)}.`);
  if (existsSync(file)) await assertReplaceable(file);
  const written: BackupReport = { heads: {}, cutShort: {} };
  const partial = `${file}.${process.pid}.partial`;
  try {
    await withStore(options, true, (log) =>
      pipeline(
        counting(backupLines(log, written, options.salvage), 'Written'),
        createWriteStream(partial, { mode: 0o600, flush: true }),
      ),
    );
    await rename(partial, file);
  } catch (error) {
    throw error instanceof ChainBroken && error.seq > 1
      ? new Failure(`${error.message} With --salvage, the part before it is written.`)
      : error;
  } finally {
    await rm(partial, { force: true });
  }
  report(`Wrote ${safe(file)}`, written, options);
}

export async function restore(file: string, options: StoreOptions): Promise<void> {
  assertRegularFile(file);
  const heads = await withStore(options, false, (log) => restoreLog(log, () => counting(linesOfFile(file), 'Read')));
  report(`Restored ${safe(file)}`, { heads, cutShort: {} }, options);
}

async function assertReplaceable(file: string): Promise<void> {
  assertRegularFile(file);
  const start = await startOf(file).catch(() => 'unreadable');
  if (start !== '' && !isBackup(start)) throw new Failure(`${file} exists and is not a backup. It was left as it is.`);
}
