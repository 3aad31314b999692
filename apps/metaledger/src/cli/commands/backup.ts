import { createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import {
  backupLines,
  type BackupReport,
  ChainBroken,
  type EventLog,
  isBackup,
  lastPlaced,
  recordsLessErased,
  restore as restoreLog,
  soundPartOf,
  STREAMS,
} from '@metaledger/event-log';
import { replayOffline } from '@metaledger/ledger/history/offline-replay';
import { TypeRegistry } from '@metaledger/model';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { RecordFiles } from '@metaledger/platform/files/record-files';
import { Failure, wrongCall } from '../../terminal/failure';
import { counted, counting, print, printJson, safe } from '../../terminal/terminal';
import { type Contents, contentsOf, lackOfAll } from '../backups/contents';
import { enclosedLines } from '../backups/copies';
import { Unpacker } from '../backups/unpacker';
import { assertRegularFile, linesOfFile, startOf } from '../log-files';
import { type StoreOptions, withStore } from '../store';

interface Options extends StoreOptions {
  logOnly?: boolean;
  salvage?: boolean;
}

const KEYS = 'A backup lacks the sealing key and the signing key. Keep those separately.';

const filesOf = ({ data, store }: Options): RecordFiles => new RecordFiles(new DataFolder(data), store);

function report(
  summary: string,
  { heads, cutShort }: BackupReport,
  { databases, lacks }: Contents,
  { json }: Options,
): void {
  const { seq = 0, hash = '' } = heads.catalog ?? {};
  const cuts = STREAMS.filter((stream) => cutShort[stream] !== undefined);
  if (json) {
    printJson({
      heads,
      ...(cuts.length > 0 && { cutShort }),
      databases: Object.fromEntries(databases),
      lacks,
      note: KEYS,
    });
    return;
  }
  print(`${summary}: ${counted(seq, 'commit')}, with the head ${seq}:${hash}`);
  for (const file of databases.values()) print(`With the records of ${safe(file)}`);
  if (databases.size + lacks.length === 0) print('Without the records of any datasource.');
  for (const { datasource, reason } of lacks)
    print(safe(`Without the records of the datasource "${datasource}": ${reason}.`));
  print(KEYS);
  for (const stream of cuts)
    print(`The ${stream} stream stops after seq ${heads[stream]?.seq ?? 0}. ${safe(cutShort[stream] ?? '')}`);
}

async function contentsFor(log: EventLog, options: Options): Promise<Contents> {
  const files = filesOf(options);
  const records = options.salvage
    ? soundPartOf(log, 'catalog', { heads: {}, cutShort: {} })
    : recordsLessErased(log, 'catalog');
  const catalog = await replayOffline(records, new TypeRegistry({ datasourceRoot: files.folder.datasourceRoot }));
  return options.logOnly ? lackOfAll(catalog) : contentsOf(catalog, files, await lastPlaced(log));
}

/** It is written under another name first, so that a failure leaves an older backup whole. */
export async function backup(file: string, options: Options): Promise<void> {
  if (!existsSync(dirname(file))) throw wrongCall(`There is no folder ${dirname(file)}.`);
  if (existsSync(file)) await assertReplaceable(file);
  const written: BackupReport = { heads: {}, cutShort: {} };
  const partial = `${file}.${process.pid}.partial`;
  try {
    const contents = await withStore(options, true, async (log) => {
      const found = await contentsFor(log, options);
      const lines = backupLines(log, written, options.salvage ?? false, enclosedLines(found, `${partial}.db`));
      await pipeline(counting(lines, 'Written'), createWriteStream(partial, { mode: 0o600, flush: true }));
      return found;
    });
    await rename(partial, file);
    report(`Wrote ${safe(file)}`, written, contents, options);
  } catch (error) {
    throw error instanceof ChainBroken && error.seq > 1
      ? new Failure(`${error.message} With --salvage, the part before it is written.`)
      : error;
  } finally {
    await rm(partial, { force: true });
  }
}

export async function restore(file: string, options: Options): Promise<void> {
  assertRegularFile(file);
  const unpacker = new Unpacker(filesOf(options), options.logOnly ?? false);
  const open = (): AsyncIterable<string> => counting(linesOfFile(file), 'Read');
  const heads = await withStore(options, false, (log) => restoreLog(log, open, unpacker)).finally(() =>
    unpacker.cleanUp(),
  );
  report(`Restored ${safe(file)}`, { heads, cutShort: {} }, unpacker.contents, options);
}

async function assertReplaceable(file: string): Promise<void> {
  assertRegularFile(file);
  const start = await startOf(file).catch(() => 'unreadable');
  if (start !== '' && !isBackup(start)) throw new Failure(`${file} exists and is not a backup. It was left as it is.`);
}
