import { accessSync, constants } from 'node:fs';
import type { Credentials } from '@eventstore/db-client';
import { codeOf } from '@metaledger/databases';
import { LogError } from '../../errors';
import { TIMEOUT_MS } from '../deadline';

export interface EventStoreSettings {
  /** In the client's own spelling. It holds no password, since the client prints it when debugging is on. */
  connectionString: string;
  /** The same for each host alone, if the client would find the leader by gossip. */
  seeds: string[];
  credentials: Credentials;
  streamPrefix: string;
  usesTls: boolean;
  asksNotToVerify: boolean;
  /** How long one call may go unanswered, and how long a call waits for a leader to be found. */
  callMs: number;
  discoveryMs: number;
}

const URL_PARTS = /^\w+(?<discover>\+discover)?:\/\/(?:(?<user>[^/?]*)@)?(?<hosts>[^/?]*)\/?(?:\?(?<query>.*))?$/;
const PREFIX = /^[A-Za-z0-9][\w.-]{0,99}$/;

export const invalidUrl = (): LogError =>
  new LogError('The EventStoreDB URL is not valid. It looks like kurrentdb://HOST:2113?tls=false.');

/** The client takes an option's name in any case, and with dashes or underscores. */
const flat = (name: string): string => name.trim().toLowerCase().replace(/[_-]/g, '');

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    throw invalidUrl();
  }
}

export function readEventStoreUrl(url: string): EventStoreSettings {
  const { discover, user, hosts: list, query = '' } = URL_PARTS.exec(url.trim())?.groups ?? {};
  if (!list) throw invalidUrl();
  const hosts = list.split(',').filter(Boolean);
  const pairs = query.replace(/\/+$/, '').split('&').filter(Boolean);
  const nameOf = (pair: string): string => flat(pair.split('=', 1)[0] ?? '');
  const option = (name: string): string | undefined => {
    const pair = pairs.findLast((found) => nameOf(found) === flat(name));
    return pair && decoded(pair.slice(pair.indexOf('=') + 1)).trim();
  };

  const usesTls = option('tls') !== 'false';
  if (usesTls && user === undefined)
    throw new LogError('An EventStoreDB URL with TLS needs a user and a password: kurrentdb://USER:PASSWORD@HOST.');
  for (const name of usesTls ? ['tlsCAFile', 'userCertFile', 'userKeyFile'] : []) assertReadable(name, option(name));
  const streamPrefix = option('streamPrefix') ?? 'metaledger';
  if (!PREFIX.test(streamPrefix))
    throw new LogError('The streamPrefix of an EventStoreDB URL is up to 100 letters, digits and _ . -.');

  const callMs = Number(option('defaultDeadline') ?? TIMEOUT_MS);
  const gossipSeconds = Number(option('gossipTimeout') ?? Math.ceil(callMs / 1000));
  const pausesMs = Number(option('maxDiscoverAttempts') ?? 10) * Number(option('discoveryInterval') ?? 100);
  if (!(callMs > 0 && gossipSeconds + pausesMs >= 0)) throw invalidUrl();

  const passedOn = pairs.filter((pair) => !['streamprefix', 'tlsverifycert'].includes(nameOf(pair)));
  const options = [`gossipTimeout=${gossipSeconds}`, ...passedOn].join('&');
  // With `+discover` the client asks only the first host. Without it, several hosts are all seeds.
  const scheme = discover && hosts.length === 1 ? 'esdb+discover' : 'esdb';
  // Without TLS they are never sent, so placeholders do.
  const [username = '', ...password] = (user ?? 'unused:unused').split(':').map(decoded);
  return {
    connectionString: `${scheme}://${hosts.join(',')}?${options}`,
    seeds: discover || hosts.length > 1 ? hosts.map((host) => `esdb://${host}?${options}`) : [],
    credentials: { username, password: password.join(':') },
    streamPrefix,
    usesTls,
    asksNotToVerify: usesTls && option('tlsVerifyCert') === 'false',
    callMs,
    discoveryMs: pausesMs + hosts.length * gossipSeconds * 1000,
  };
}

function assertReadable(option: string, file: string | undefined): void {
  try {
    if (file !== undefined) accessSync(file, constants.R_OK);
  } catch (error) {
    throw new LogError(`The ${option} of the EventStoreDB URL, ${file ?? ''}, cannot be read (${codeOf(error)}).`);
  }
}
