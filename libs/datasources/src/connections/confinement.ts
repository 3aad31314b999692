import { accessSync, constants, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { DataError, unavailable } from '@metaledger/databases';
import { isInside } from '@metaledger/model';
import { realPathOf, type RecordFiles } from '@metaledger/platform';

export interface Confinement {
  files: RecordFiles;
  /** `host` or `host:port`. If given, stored datasources connect to no other. */
  hosts?: readonly string[];
}

function isSameFile(left: string, right: string): boolean {
  const [one, other] = [left, right].map((file) => statSync(file, { throwIfNoEntry: false }));
  return left === right || (one !== undefined && one.ino === other?.ino && one.dev === other.dev);
}

/** The real file of a SQLite datasource. The gate judged the name; only here can links be seen. */
export function confinedFile({ files }: Confinement, filename: string, stored: boolean): string {
  const [root, logFile] = [files.rootOf(filename), files.logFile];
  try {
    const file = realPathOf(resolve(root, filename));
    // The driver trims the name that it is given, which could make it another file.
    if (file !== file.trim()) throw unavailable('Its file name ends in white space.');
    if (stored && !isInside(realPathOf(root), file)) throw unavailable('Its file lies outside the datasource root.');
    const log = logFile === undefined ? [] : ['', '-wal', '-shm', '-journal'].map((suffix) => logFile + suffix);
    if (log.some((own) => isSameFile(own, file))) throw unavailable("Its file is the service's own log.");
    return file;
  } catch (error) {
    throw error instanceof DataError ? error : unavailable('Its file cannot be reached.');
  }
}

export function assertCreatable(file: string): void {
  const folder = dirname(file);
  try {
    if (statSync(folder, { throwIfNoEntry: false })) accessSync(folder, constants.W_OK);
    else assertCreatable(folder);
  } catch {
    throw unavailable('Its file does not exist, and cannot be created.');
  }
}

export function assertHostAllowed({ hosts }: Confinement, host: string, port: number): void {
  const names = [host, `${host}:${port}`, `[${host}]`, `[${host}]:${port}`].map((name) => name.toLowerCase());
  if (!hosts || hosts.some((allowed) => names.includes(allowed.toLowerCase()))) return;
  throw unavailable('Its host is not one that METALEDGER_DATASOURCE_HOSTS allows.');
}
