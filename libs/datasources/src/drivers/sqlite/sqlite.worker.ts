import { parentPort, workerData } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { openFile, type SqliteFile, SqliteSession, type Statement } from './sqlite-session';

/** The thread of one SQLite connection. It answers each statement with its rows or its failure. */

let session: SqliteSession | undefined;

parentPort?.on('message', (statement: Statement | 'close') => {
  if (statement === 'close') {
    session?.database.close();
    parentPort?.close();
    return;
  }
  try {
    session ??= new SqliteSession(openFile(Sqlite, workerData as SqliteFile));
    parentPort?.postMessage(session.run(statement));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    parentPort?.postMessage({ code, message });
  }
});
