import { type FSWatcher, watch } from 'node:fs';
import type Database from 'better-sqlite3';

const POLL_MS = 10;
const QUIET_MS = 1000;

/**
 * Calls back when another connection has committed. A write to the WAL file comes before its commit can be seen, so it
 * only starts a quick poll, which ends once the file is quiet. An idle node then has no timer.
 */
export function watchFile(db: Database.Database, onChange: () => void): () => void {
  // This number moves when another connection commits.
  const dataVersion = db.prepare('pragma data_version').pluck();
  let seen: unknown;
  let timer: NodeJS.Timeout | undefined;
  let watcher: FSWatcher | undefined;

  const look = (): boolean => {
    try {
      const version = dataVersion.get();
      if (version === seen) return false;
      seen = version;
      onChange();
    } catch {
      // A busy or failing file is reported by the next read.
    }
    return true;
  };

  const stop = (): void => {
    clearInterval(timer);
    watcher?.close();
  };

  const poll = (): void => {
    stop();
    watcher = undefined;
    let quietMs = 0;
    timer = setInterval(() => {
      quietMs = look() ? 0 : quietMs + POLL_MS;
      // The two overlap, so that a commit which was written before the watch began is still seen.
      if (quietMs === QUIET_MS / 2) watcher ??= watchWal();
      if (quietMs >= QUIET_MS && watcher) clearInterval(timer);
    }, POLL_MS).unref();
  };

  const watchWal = (): FSWatcher | undefined => {
    try {
      return watch(`${db.name}-wal`, { persistent: false }, poll).on('error', poll);
    } catch {
      // Where files cannot be watched, the poll goes on.
      return undefined;
    }
  };

  poll();
  return stop;
}
