import { type ChildProcess, fork } from 'node:child_process';
import { unavailable } from '@metaledger/databases';
import { SQLITE_CHILD_FILE } from '@metaledger/platform';
import type { Cells } from '../connection';
import type { SqliteFile, Statement } from './sqlite-session';

/** A database as one connection has opened it. */
export interface Opened {
  id: number;
  file: SqliteFile;
}

/** With no statement, it closes the database. */
export interface Request extends Opened {
  statement?: Statement;
}

export type Answer = Cells[] | { code?: string; message: string };

/** A process that runs statements. The driver cannot interrupt one, and neither can a thread, but a process can be killed. */
export class SqliteProcess {
  /** The ids of the databases that it has open. */
  readonly holds = new Set<number>();
  isEnding = false;
  private readonly child: ChildProcess;
  private readonly asked: { resolve: (rows: Cells[]) => void; reject: (error: Error) => void }[] = [];

  constructor(onEnd: () => void) {
    // The node's own options, such as its heap or an agent to preload, are not meant for this.
    const env = { ...process.env, NODE_OPTIONS: undefined };
    const end = (): void => {
      this.isEnding = true;
      for (const { reject } of this.asked.splice(0)) reject(ended());
      onEnd();
    };
    this.child = fork(SQLITE_CHILD_FILE, {
      env,
      execArgv: [],
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
      .on('message', (answer: Answer) => this.take(answer))
      .on('error', end)
      .on('exit', end);
    this.letNodeExit();
  }

  get isBusy(): boolean {
    return this.asked.length > 0;
  }

  run(opened: Opened, statement: Statement): Promise<Cells[]> {
    this.holds.add(opened.id);
    return this.ask({ ...opened, statement });
  }

  async close(opened: Opened): Promise<void> {
    if (this.holds.delete(opened.id)) await this.ask(opened).catch(() => undefined);
  }

  /** SQLite undoes whatever it has not committed. */
  kill(): void {
    this.isEnding = true;
    this.child.kill('SIGKILL');
  }

  /** It closes its databases and exits. */
  retire(): void {
    this.isEnding = true;
    if (this.child.connected) this.child.disconnect();
  }

  private ask(request: Request): Promise<Cells[]> {
    return new Promise((resolve, reject) => {
      if (this.isEnding) throw ended();
      this.child.send(request, (error) => error && this.kill());
      this.asked.push({ resolve, reject });
      this.child.ref();
      this.child.channel?.ref();
    });
  }

  private take(answer: Answer): void {
    const asked = this.asked.shift();
    if (Array.isArray(answer)) asked?.resolve(answer);
    else asked?.reject(Object.assign(new Error(answer.message), { code: answer.code }));
    if (!this.isBusy) this.letNodeExit();
  }

  private letNodeExit(): void {
    this.child.unref();
    this.child.channel?.unref();
  }
}

const ended = (): Error => unavailable("SQLite's process has ended, or could not be started.");
