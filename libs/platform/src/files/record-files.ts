import { existsSync, lstatSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { sqlitePathOf } from '@metaledger/databases';
import { isInside } from '@metaledger/model';
import type { DataFolder } from './data-folder';

/** A path with every link resolved, though its end may not exist yet. A dangling link fails. */
export function realPathOf(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(realPathOf(dirname(path)), basename(path));
}

/**
 * Where a node's SQLite databases are: beside a SQLite log, so that all of its nodes find the same ones, and else in
 * the data folder. One that the data folder has already stays there.
 */
export class RecordFiles {
  /** The log, if it is a SQLite file. */
  readonly logFile?: string;

  constructor(
    readonly folder: DataFolder,
    readonly store = folder.logUrl,
  ) {
    const path = sqlitePathOf(store);
    if (path !== undefined) this.logFile = realOrGiven(resolve(path));
  }

  /** Where a new file or folder belongs. Several logs may share a folder, so `shop.db` has `shop.default.db`. */
  placeOf(name: 'default.db' | 'datasources'): string {
    if (this.logFile === undefined) return this.inDataFolder(name);
    const log = basename(this.logFile);
    return join(dirname(this.logFile), log === 'log.db' ? name : `${log.replace(/\.db$/, '')}.${name}`);
  }

  inDataFolder(name: 'default.db' | 'datasources'): string {
    return join(realOrGiven(this.folder.path), name);
  }

  /** The folder that a datasource's `filename` is relative to. */
  rootOf(filename: string): string {
    const own = this.folder.datasourceRoot;
    const stays = isAbsolute(filename) || !isInside(own, filename) || existsSync(join(own, filename));
    return stays ? own : this.placeOf('datasources');
  }
}

/** Whoever opens a path that cannot be followed will say why. */
function realOrGiven(path: string): string {
  try {
    return realPathOf(path);
  } catch {
    return path;
  }
}
