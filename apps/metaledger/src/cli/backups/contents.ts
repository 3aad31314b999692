import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { type Catalog, withOwnFile } from '@metaledger/catalog';
import { withSqliteFile } from '@metaledger/databases';
import { fileOf, locateDefault, markOf } from '@metaledger/definitions';
import type { Placed } from '@metaledger/event-log';
import { COLUMN_REGISTRY, type DatasourceBody, driverIdOf, isInside, isManaged } from '@metaledger/model';
import type { RecordFiles } from '@metaledger/platform';

export const DEFAULT_FILE = 'default.db';
export const FOLDER = 'datasources/';

/** A datasource whose records a backup lacks, and why. */
export interface Lack {
  datasource: string;
  reason: string;
}

export interface Contents {
  /** The files to copy, by their names in the backup: `default.db`, or `datasources/` and a path. */
  databases: Map<string, string>;
  lacks: Lack[];
}

type Found = { name: string; file: string } | { reason: string };

const NO_FILE = { reason: 'it has no file here, which means no records yet, or another --data' };

/** What a backup of this log takes, as a node that is given the same store and data folder would find it. */
export async function contentsOf(catalog: Catalog, files: RecordFiles, placed: Placed | undefined): Promise<Contents> {
  const contents: Contents = { databases: await managedFilesOfLog(files), lacks: [] };
  for (const datasource of [...catalog.names('datasource')].sort()) {
    const { body, wellFormed } = catalog.served({ type: 'datasource', name: datasource })?.base ?? {};
    const found = !wellFormed
      ? { reason: 'its definition cannot be read' }
      : datasource === 'default'
        ? await findDefault(body as DatasourceBody, files, placed)
        : find(withOwnFile(catalog, body as DatasourceBody), files);
    if ('reason' in found) contents.lacks.push({ datasource, ...found });
    else contents.databases.set(found.name, found.file);
  }
  return contents;
}

export const lackOfAll = (catalog: Catalog): Contents => ({
  databases: new Map(),
  lacks: [...catalog.names('datasource')].sort().map((datasource) => ({ datasource, reason: '--log-only was given' })),
});

async function findDefault({ driver }: DatasourceBody, files: RecordFiles, placed: Placed | undefined): Promise<Found> {
  if (placed ? placed.place === 'database' : driver === 'postgres') return { reason: 'it is in PostgreSQL' };
  const setting = placed?.place === 'log' ? 'log' : process.env.METALEDGER_DEFAULT_DATASOURCE;
  const home = await locateDefault(files, setting);
  const file = !placed && home.isLatecomer ? files.placeOf('default.db') : fileOf(home);
  if (placed?.place === 'file' && (file === undefined || (await markOf(file)) !== placed.mark))
    return { reason: "its file is not here: give its node's --data, or its METALEDGER_DEFAULT_DATASOURCE" };
  if (placed?.place === 'log' && file === undefined) return { reason: 'it is in PostgreSQL' };
  return file !== undefined && existsSync(file) ? { name: DEFAULT_FILE, file } : NO_FILE;
}

function find(body: DatasourceBody, files: RecordFiles): Found {
  const [driver, filename] = [driverIdOf(body.driver), String(body.config.filename)];
  if (!isManaged(body)) return { reason: 'it is external' };
  if (driver === 'postgres') return { reason: 'it is in PostgreSQL' };
  if (driver === 'memory' || filename === ':memory:') return { reason: 'it is in memory' };
  if (driver !== 'sqlite') return { reason: 'this service does not open it' };
  const root = files.rootOf(filename);
  const file = resolve(root, filename);
  if (!isInside(root, file)) return { reason: 'its file lies outside the datasources folder' };
  return existsSync(file) ? { name: nameOf(root, file), file } : NO_FILE;
}

const nameOf = (root: string, file: string): string => FOLDER + relative(root, file).replaceAll(sep, '/');

/** These include the files of deleted datasources, which a rollback would bring back into use. */
async function managedFilesOfLog(files: RecordFiles): Promise<Map<string, string>> {
  const [root, found] = [files.placeOf('datasources'), new Map<string, string>()];
  if (files.logFile === undefined || !existsSync(root)) return found;
  for (const path of readdirSync(root, { recursive: true, encoding: 'utf8' }).sort()) {
    const file = join(root, path);
    if (statSync(file, { throwIfNoEntry: false })?.isFile() && (await isManagedFile(file)))
      found.set(nameOf(root, file), file);
  }
  return found;
}

/** The folder may hold any other file too. */
const isManagedFile = (file: string): Promise<boolean> =>
  withSqliteFile(file, { readonly: true }, (database) =>
    Boolean(database.prepare('select 1 from sqlite_schema where name = ?').get(COLUMN_REGISTRY)),
  ).catch(() => false);
