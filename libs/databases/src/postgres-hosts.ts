import { badKeyword, choiceOf, type Keywords } from './postgres-keywords';

export interface Address {
  /** A name, an IP address, or the folder of a Unix socket. */
  host: string;
  port: number;
}

const TARGETS = ['any', 'read-write', 'read-only', 'primary', 'standby', 'prefer-standby'] as const;

/** The kind of server that `target_session_attrs` asks for. */
export type Target = (typeof TARGETS)[number];

/** Each one that is silent costs a timeout. */
const MOST_HOSTS = 32;

export const targetOf = (keywords: Keywords): Target => choiceOf(keywords, 'target_session_attrs', TARGETS) ?? 'any';

/** In the order in which they are tried. */
export function addressesOf(keywords: Keywords): Address[] {
  const hosts = (keywords.host ?? '').split(',');
  const ports = (keywords.port ?? '').split(',').map(portOf);
  if (hosts.length > MOST_HOSTS) throw badKeyword('host', `may name up to ${MOST_HOSTS} servers`);
  if (ports.length > 1 && ports.length !== hosts.length)
    throw badKeyword('port', 'must be one number, or one for each host');
  const addresses = hosts.map((host, at) => ({ host: host || 'localhost', port: ports[at] ?? ports[0] ?? 5432 }));
  return choiceOf(keywords, 'load_balance_hosts', ['disable', 'random']) === 'random' ? shuffled(addresses) : addresses;
}

function portOf(text: string): number {
  const port = text === '' ? 5432 : /^\d+$/.test(text) ? Number(text) : 0;
  if (port < 1 || port > 65_535) throw badKeyword('port', 'must be a whole number from 1 to 65535');
  return port;
}

const shuffled = (addresses: Address[]): Address[] =>
  addresses
    .map((address) => ({ address, place: Math.random() }))
    .sort((left, right) => left.place - right.place)
    .map(({ address }) => address);
