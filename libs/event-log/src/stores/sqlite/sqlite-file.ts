import type Database from 'better-sqlite3';
import { LogUnusable, NewerFormat } from '../../errors';

const SCHEMA_VERSION = 1;

/** Marks a file whose free space has always been overwritten. In any other, it may hold copies of bodies. */
export const ALWAYS_WIPED = 0x4d4c4447;

const SCHEMA = `
  create table records (
    stream text not null, seq integer not null, id text not null, hash text not null, header text not null,
    payload_id integer, primary key (stream, seq)
  ) without rowid, strict;
  create table payloads (id integer primary key, previous_id integer, payload blob not null) strict;
  pragma user_version = ${SCHEMA_VERSION};
  pragma application_id = ${ALWAYS_WIPED};`;

export function migrate(db: Database.Database, file: string): void {
  const isCurrent = db.transaction((): boolean => {
    const version = Number(db.pragma('user_version', { simple: true }));
    if (version > SCHEMA_VERSION) throw new NewerFormat(`schema ${version}`);
    if (version === 0 && db.prepare('select 1 from sqlite_schema').get())
      throw new LogUnusable(`${file} is a SQLite database, but not a Metaledger log.`);
    return version === SCHEMA_VERSION;
  });
  const current = isCurrent();
  // A usual body is a little over half of the default page, and would waste the rest. Only a new file takes this.
  db.pragma('page_size = 8192');
  db.pragma('journal_mode = WAL');
  db.pragma('synchronous = FULL');
  db.pragma('secure_delete = ON');
  if (!current) db.transaction(() => isCurrent() || db.exec(SCHEMA)).immediate();
}
