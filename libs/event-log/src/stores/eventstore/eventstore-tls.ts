import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { EventStoreDBClient } from '@eventstore/db-client';

/** What grpc-js 1.14 and client 6.2.1 have but do not export. */
interface ChannelCredentials {
  _createSecureConnector: (...args: unknown[]) => { connectionOptions: ConnectionOptions };
}

interface Internals {
  resolveUri: () => Promise<string>;
  createChannel: () => Promise<{ internalChannel: { credentials: ChannelCredentials }; close(): void }>;
}

/**
 * grpc-js sends even an IP address as the TLS server name, which Node 26 refuses. Without that name, Node checks the
 * certificate against the address itself. This changes the credentials of one client, for its calls and its gossip.
 */
export async function sendNoAddressAsName(client: EventStoreDBClient): Promise<void> {
  const credentials = await credentialsOf(client as unknown as Internals);
  const createConnector = credentials._createSecureConnector.bind(credentials);
  credentials._createSecureConnector = (...args) => {
    const connector = createConnector(...args);
    if (isIP(connector.connectionOptions.servername ?? '')) delete connector.connectionOptions.servername;
    return connector;
  };
}

/** Only a channel shows them. This one skips discovery, and never connects, since it carries no call. */
async function credentialsOf(client: Internals): Promise<ChannelCredentials> {
  const { resolveUri } = client;
  client.resolveUri = () => Promise.resolve('localhost:0');
  const channel = await client.createChannel();
  client.resolveUri = resolveUri;
  channel.close();
  return channel.internalChannel.credentials;
}
