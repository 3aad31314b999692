import type { PoolClient } from 'pg';
import type { Target } from './postgres-hosts';

/** What one host can be asked to be. */
export type Role = Exclude<Target, 'prefer-standby'>;

const IS_READ_ONLY = "current_setting('transaction_read_only')::boolean";

const CONDITIONS: Record<Role, string> = {
  any: 'true',
  'read-write': `not ${IS_READ_ONLY}`,
  'read-only': IS_READ_ONLY,
  primary: 'not pg_is_in_recovery()',
  standby: 'pg_is_in_recovery()',
};

export class WrongRole extends Error {
  constructor(role: Role) {
    super(`no host that answers suits target_session_attrs=${role}`);
  }
}

/** Asks the server, and ends a connection that is silent for `ms`. With 0 it waits for ever. */
export async function assertRole(client: PoolClient, role: Role, ms: number): Promise<void> {
  let isAnswered = false;
  const giveUp = (): void => {
    if (!isAnswered) client.connection.stream.destroy(new Error(`no answer within ${ms} ms`));
  };
  // An answer that came while this process was busy is read first.
  const timer = ms > 0 ? setTimeout(() => setImmediate(giveUp), ms) : undefined;
  try {
    if ((await client.query(`select where ${CONDITIONS[role]}`)).rowCount === 0) throw new WrongRole(role);
  } finally {
    isAnswered = true;
    clearTimeout(timer);
  }
}
