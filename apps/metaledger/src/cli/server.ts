import { type Call, MetaledgerClient, Unreachable } from '@metaledger/client';
import { linesOf } from '@metaledger/event-log/format/lines';
import { DataFolder } from '@metaledger/platform/files/data-folder';
import { wrongCall } from '../terminal/failure';

export interface ServerOptions {
  url?: string;
  token?: string;
  organization?: string;
  data: string;
  json?: boolean;
}

/** The server that the options name, or else the local one, with the token to use there. */
export function addressOf({ url, token, organization, data }: ServerOptions): { url: string; token: string } {
  const address = url ?? `http://127.0.0.1:${process.env.METALEDGER_PORT ?? 3000}`;
  if (!/^https?:\/\/[^@]+$/.test(address) || !URL.canParse(address))
    throw wrongCall('--url must look like http://127.0.0.1:3000.');
  // This machine's admin token is never sent to another.
  const isLocal = ['127.0.0.1', 'localhost', '[::1]'].includes(new URL(address).hostname);
  const bearer =
    token ??
    (isLocal ? (process.env.METALEDGER_ADMIN_TOKEN ?? new DataFolder(data).readKey('admin-token')) : undefined);
  if (bearer === undefined)
    throw wrongCall(
      `No token was given${isLocal ? `, and ${data} holds no admin token` : ''}. Use --token or METALEDGER_TOKEN.`,
    );
  if (![bearer.trim(), organization ?? 'none'].every((text) => /^[!-~]+$/.test(text)))
    throw wrongCall('A token or an organization holds only printable ASCII, and no spaces.');
  return { url: address, token: bearer.trim() };
}

export const connect = (options: ServerOptions): MetaledgerClient =>
  new MetaledgerClient({ ...addressOf(options), organization: options.organization });

/** The whole lines of a long reply, as they arrive. */
export async function* linesFrom(server: MetaledgerClient, call: Call): AsyncGenerator<string> {
  yield* linesOf(textOf(server, await server.open(call)));
}

export const cutShort = ({ url }: MetaledgerClient): Error =>
  new Unreachable(`The reply of ${url} was cut short, so its result is not known. Run this again.`);

/** Through a proxy, a reply that was cut may end as if it were complete. */
async function* textOf(server: MetaledgerClient, { body }: Response): AsyncGenerator<string> {
  let last = '\n';
  try {
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) yield (last = text);
  } catch {
    throw cutShort(server);
  }
  if (!last.endsWith('\n')) throw cutShort(server);
}
