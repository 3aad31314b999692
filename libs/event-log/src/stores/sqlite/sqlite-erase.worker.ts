import { parentPort, workerData } from 'node:worker_threads';
import Database from 'better-sqlite3';
import type { Erasure, StreamName } from '../../event-log';
import { eraseFromFile } from './sqlite-erase';
import { migrate } from './sqlite-file';

/** An erasure waits for locks and may rewrite the whole file, so it has a thread and a connection of its own. */

const BUSY_MS = 2000;

const { file, stream, erasures } = workerData as { file: string; stream: StreamName; erasures: Erasure[] };
const db = new Database(file, { fileMustExist: true, timeout: BUSY_MS });
try {
  migrate(db, file);
  parentPort?.postMessage(eraseFromFile(db, stream, erasures));
} catch (error) {
  // The driver's own errors lose their message between threads.
  throw new Error(error instanceof Error ? error.message : String(error), { cause: error });
} finally {
  db.close();
}
