import { randomInt } from 'node:crypto';
import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type Database from 'better-sqlite3';
import { withSqliteFile } from '@metaledger/databases';
import { COLUMN_REGISTRY, DATABASE_MARK, NAME_REGISTRY } from '@metaledger/model';

const markIn = (database: Database.Database): number | undefined =>
  Number(database.pragma('user_version', { simple: true })) || undefined;

/** The number that tells one `default` database from another node's. It is inside the file, so it moves with it. */
export async function markOf(file: string): Promise<number | undefined> {
  return existsSync(file) ? withSqliteFile(file, { readonly: true }, markIn) : undefined;
}

/** Gives the file its mark, unless it has one. */
export function mark(file: string): Promise<number | undefined> {
  mkdirSync(dirname(file), { recursive: true });
  return withSqliteFile(file, {}, (database) => {
    const give = database.transaction(
      () => markIn(database) ?? database.pragma(`user_version = ${randomInt(1, 2 ** 31)}`),
    );
    give.immediate();
    return markIn(database);
  });
}

/** A read makes tables too, so only rows count. */
export const holdsRecords = (file: string): Promise<boolean> =>
  withSqliteFile(file, { readonly: true }, (database) =>
    database
      .prepare<string[], string>("select name from sqlite_schema where type = 'table' and name not in (?, ?, ?)")
      .pluck()
      .all(COLUMN_REGISTRY, NAME_REGISTRY, DATABASE_MARK)
      .some((table) => database.prepare(`select 1 from "${table.replaceAll('"', '""')}" limit 1`).get() !== undefined),
  );
