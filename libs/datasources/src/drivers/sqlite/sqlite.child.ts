import { Worker } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import type { Answer, Request } from './sqlite-process';
import { openFile, SqliteSession } from './sqlite-session';

/** A process that runs SQLite statements for a node. It answers each request in turn, with rows or a failure. */

const sessions = new Map<number, SqliteSession>();

function answer({ id, file, statement }: Request): Answer {
  try {
    if (!statement) {
      sessions.get(id)?.database.close();
      sessions.delete(id);
      return [];
    }
    const session = sessions.get(id) ?? new SqliteSession(openFile(Sqlite, file));
    sessions.set(id, session);
    return session.run(statement);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    return { code, message };
  }
}

process.on('message', (request: Request) => process.send?.(answer(request), () => undefined));

// A terminal or a service manager signals the whole group, and the node still needs this to finish its writes.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => undefined);

// In the middle of a statement, only another thread can notice that the node is gone.
const WATCH = `setInterval(() => { if (process.ppid !== ${process.ppid}) process.kill(process.pid, 'SIGKILL'); }, 500)`;
new Worker(WATCH, { eval: true }).unref();
