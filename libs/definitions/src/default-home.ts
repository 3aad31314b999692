import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  isPostgresUrl,
  PostgresSettingsError,
  readPostgresUrl,
  sqlitePathOf,
  trustedServer,
} from '@metaledger/databases';
import type { RecordFiles } from '@metaledger/platform';
import { StartupError } from '@metaledger/platform/files/data-folder';
import { holdsRecords, markOf } from './default-file';

/** Where one node would keep the records of the `default` datasource. An EventStoreDB log gives it no `config`. */
export interface DefaultHome {
  /** With the log, in a PostgreSQL database that the setting names, or in a SQLite file apart from the log. */
  place: 'log' | 'database' | 'file';
  /** Whether the setting says so. */
  isChosen: boolean;
  /** Set for a file that was only found, when the file beside the log holds records too. */
  isLatecomer?: boolean;
  config?: { filename: string } | { url: string; schema?: string };
}

/** The log's database may be an application's too, whose tables are in `public`. */
const SCHEMA_BESIDE_LOG = 'metaledger_records';

export const fileOf = ({ config }: DefaultHome): string | undefined =>
  config && 'filename' in config ? config.filename : undefined;

export async function locateDefault(files: RecordFiles, setting?: string): Promise<DefaultHome> {
  const isChosen = setting !== undefined;
  const withLog: DefaultHome = { place: 'log', isChosen, config: configWithLog(files) };
  const inFile = (filename: string): DefaultHome =>
    filename === fileOf(withLog) ? withLog : { place: 'file', isChosen, config: { filename } };
  if (setting === undefined) {
    const own = inFile(files.inDataFolder('default.db'));
    if (own === withLog || !(await staysApart(own, withLog))) return withLog;
    const beside = fileOf(withLog);
    return { ...own, isLatecomer: beside !== undefined && existsSync(beside) && (await holdsRecords(beside)) };
  }
  if (setting === 'log' && withLog.config) return withLog;
  const path = sqlitePathOf(setting);
  if (path !== undefined && path !== ':memory:') return inFile(resolve(path));
  assertUsable(setting);
  return { place: 'database', isChosen, config: { url: setting } };
}

function configWithLog(files: RecordFiles): DefaultHome['config'] {
  if (files.logFile !== undefined) return { filename: files.placeOf('default.db') };
  return isPostgresUrl(files.store) ? { url: files.store, schema: SCHEMA_BESIDE_LOG } : undefined;
}

/** A file with records stays in use, unless it has been copied to where the log is. */
async function staysApart(own: DefaultHome, withLog: DefaultHome): Promise<boolean> {
  const [file = '', beside] = [fileOf(own), fileOf(withLog)];
  if (!existsSync(file)) return false;
  try {
    const mark = await markOf(file);
    if (mark === undefined) return await holdsRecords(file);
    return beside === undefined || mark !== (await markOf(beside));
  } catch {
    // It may hold records, and its first use will say what is wrong with it.
    return true;
  }
}

function assertUsable(url: string): void {
  if (!isPostgresUrl(url))
    throw new StartupError(
      'The default datasource must be postgres://…, sqlite:PATH, or "log" if the log is SQLite or PostgreSQL.',
    );
  try {
    trustedServer(readPostgresUrl(url));
  } catch (error) {
    if (!(error instanceof PostgresSettingsError)) throw error;
    throw new StartupError(`The default datasource cannot be used. ${error.message}`);
  }
}
