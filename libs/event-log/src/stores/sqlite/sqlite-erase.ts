import type Database from 'better-sqlite3';
import type { Erasure, StreamName } from '../../event-log';
import { Erasures } from '../../format/erasures';
import { ALWAYS_WIPED } from './sqlite-file';
import { type RowId, SqlitePayloads } from './sqlite-payloads';

const CHECKPOINT_WAIT_MS = 1000;
const RECORDS_AT_ONCE = 100;

/** Parts of appends that failed halfway. Later ones may belong to an append that is under way. */
const ABANDONED = `
  with recursive named(id) as (
    select payload_id from records where payload_id is not null
    union select previous_id from payloads join named using (id) where previous_id is not null
  )
  select id from payloads
  where id < (select max(payload_id) from records where stream = 'catalog') and id not in named`;

const HAS_UNNAMED = 'select (select count(payload_id) from records) < (select max(id) from payloads)';

/** Removes bodies from the database file and its WAL. False if another program's read keeps the WAL from being emptied. */
export function eraseFromFile(db: Database.Database, stream: StreamName, erasures: readonly Erasure[]): boolean {
  const [wanted, payloads] = [new Erasures(erasures), new SqlitePayloads(db)];
  const select = db.prepare<[string, number], { id: string; hash: string; header: string; last: RowId }>(
    'select id, hash, header, payload_id as last from records where stream = ? and seq = ?',
  );
  const eraseFrom = db.transaction((seqs: readonly number[]) => {
    for (const seq of seqs) {
      const row = select.get(stream, seq);
      if (row) payloads.overwrite(row.last, (payload) => wanted.mask({ ...row, seq, payload }).payload);
    }
  });
  const { seqs } = wanted;
  for (let at = 0; at < seqs.length; at += RECORDS_AT_ONCE) eraseFrom.immediate(seqs.slice(at, at + RECORDS_AT_ONCE));

  if (db.prepare(HAS_UNNAMED).pluck().get())
    for (const id of db.prepare<[], RowId>(ABANDONED).pluck().all()) payloads.wipe(id);
  if (db.pragma('application_id', { simple: true }) !== ALWAYS_WIPED)
    db.exec(`vacuum; pragma application_id = ${ALWAYS_WIPED}`);
  // SQLite waits for readers, but not for another node's checkpoint.
  const deadline = performance.now() + CHECKPOINT_WAIT_MS;
  while (db.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0) {
    if (performance.now() > deadline) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
  return true;
}
