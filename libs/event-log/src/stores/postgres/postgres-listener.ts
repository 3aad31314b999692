import { setTimeout as sleep } from 'node:timers/promises';
import type { PoolClient } from 'pg';
import type { PostgresServer } from '@metaledger/databases';
import { PostgresPool } from '@metaledger/databases/postgres-pool';
import type { Head } from '../../event-log';
import { Backoff } from '../backoff';

export const CHANNEL = 'metaledger';

const POLL_MS = 100;
/** After this many polls it tries to listen again: the standby may have been promoted. */
const POLLS = 600;
/** A host that froze, or was demoted with no restart, leaves the connection open and silent. */
const CHECK_EVERY_MS = 2000;

interface Watcher {
  isNews(notice: string): boolean;
  head(): Promise<Head>;
  onChange(): void;
}

/** Holds a LISTEN connection open until it is stopped. Where LISTEN would stay silent, it polls. */
export class PostgresListener {
  private readonly backoff = new Backoff();
  private readonly pool: PostgresPool;
  private client?: PoolClient;

  constructor(
    server: PostgresServer,
    private readonly watcher: Watcher,
  ) {
    this.pool = new PostgresPool(server, { max: 1 });
    void this.backoff.repeat(async () => {
      await this.listen();
      await this.poll();
    });
  }

  stop(): void {
    this.backoff.stop();
    this.client?.connection.stream.destroy();
  }

  /** Returns only if this server would send no notices. */
  private async listen(): Promise<void> {
    const client = (this.client = await this.pool.connect());
    const ended = new AbortController();
    client.on('error', () => ended.abort()).on('end', () => ended.abort());
    try {
      if (this.backoff.stopped || !(await canListen(client))) return;
      client.on('notification', ({ payload = '' }) => {
        if (this.watcher.isNews(payload)) this.watcher.onChange();
      });
      await client.query(`listen ${CHANNEL}`);
      this.backoff.reset();
      this.watcher.onChange();
      await this.hold(client, ended.signal);
    } finally {
      client.release(true);
    }
  }

  /** Rejects once the connection has ended, or its host no longer suits. */
  private async hold(client: PoolClient, signal: AbortSignal): Promise<never> {
    for (;;) {
      await sleep(CHECK_EVERY_MS, undefined, { ref: false, signal });
      await this.pool.assertSuits(client);
    }
  }

  private async poll(): Promise<void> {
    let seen: string | undefined;
    for (let polls = 0; polls < POLLS && !this.backoff.stopped; polls++) {
      const { hash } = await this.watcher.head();
      if (hash !== seen) this.watcher.onChange();
      seen = hash;
      this.backoff.reset();
      await sleep(POLL_MS, undefined, { ref: false });
    }
  }
}

/** A standby has no notices. A pooler shows by the process id that it makes up, and would lend the session to others. */
async function canListen(client: PoolClient & { processID?: number }): Promise<boolean> {
  const { rows } = await client.query<{ pid: number }>('select pg_backend_pid() as pid where not pg_is_in_recovery()');
  return rows[0] !== undefined && rows[0].pid === client.processID;
}
