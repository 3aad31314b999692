import type * as Replies from '../../replies';
import { ServerClient, type ServerOptions } from '../server-client';
import { complain, print, printJson, printTable, safe } from '../terminal';

export async function create(
  name: string,
  { organization, ...options }: ServerOptions & { roles: string; expires?: string },
): Promise<void> {
  const grant = {
    name,
    roles: options.roles.split(',').map((role) => role.trim()),
    organizationId: organization,
    expiresAt: options.expires,
  };
  const issued = await new ServerClient(options).json<Replies.TokenIssued>('POST', 'tokens', {}, JSON.stringify(grant));
  if (options.json) printJson(issued);
  else {
    // The token stands alone on standard output, so that a script can take it.
    print(safe(issued.token));
    complain(`Issued the token ${issued.id}. It is shown only this once.`);
  }
}

export async function list(options: ServerOptions): Promise<void> {
  const reply = await new ServerClient(options).json<Replies.TokenList>('GET', 'tokens');
  if (options.json) {
    printJson(reply);
    return;
  }
  const header = ['ID', 'NAME', 'ROLES', 'ORGANIZATION', 'ISSUED', 'STATE'];
  const rows = reply.tokens.map((token) =>
    [
      token.id,
      token.name,
      token.roles.join(','),
      token.organizationId ?? '-',
      `${token.issuedAt} by ${token.issuedBy}`,
      stateOf(token),
    ].map(safe),
  );
  printTable(header, rows);
}

function stateOf({ revokedAt, revokedBy = '', expiresAt }: Replies.TokenList['tokens'][number]): string {
  if (revokedAt !== undefined) return `revoked ${revokedAt} by ${revokedBy}`;
  if (expiresAt === undefined) return 'active';
  return `${Date.parse(expiresAt) > Date.now() ? 'active until' : 'expired'} ${expiresAt}`;
}

export async function revoke(idOrName: string, options: ServerOptions): Promise<void> {
  const server = new ServerClient(options);
  const { tokens } = await server.json<Replies.TokenList>('GET', 'tokens');
  const id =
    (tokens.find((token) => token.id === idOrName) ?? tokens.find(({ name }) => name === idOrName))?.id ?? idOrName;
  const reply = await server.json('DELETE', `tokens/${encodeURIComponent(id)}`);
  if (options.json) printJson(reply);
  else print(`Revoked the token ${safe(id)}.`);
}
