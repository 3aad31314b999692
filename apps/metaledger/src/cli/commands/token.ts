import type { Role } from '@metaledger/catalog';
import { MetaledgerClient } from '@metaledger/client';
import type * as Replies from '../../replies';
import { complain, print, printJson, printTable, safe } from '../../terminal/terminal';
import { type MemberOptions, membershipOf, namesIn } from '../member-options';
import { connect, type ServerOptions } from '../server';

export async function create(
  name: string,
  { organization, ...options }: ServerOptions & MemberOptions & { roles?: string; expires?: string },
): Promise<void> {
  const grant = {
    name,
    roles: namesIn(options.roles) as Role[] | undefined,
    ...membershipOf(options),
    organizationId: organization,
    expiresAt: options.expires,
  };
  printIssued(await connect(options).post('/tokens', { body: grant }), 'Issued', options);
}

export async function rotate(
  idOrName: string,
  options: ServerOptions & { overlap?: number; expires?: string },
): Promise<void> {
  const server = connect(options);
  const body = { overlapSeconds: options.overlap, expiresAt: options.expires };
  printIssued(
    await server.post('/tokens/{id}/rotate', { path: { id: await idOf(server, idOrName) }, body }),
    'Rotated',
    options,
  );
}

function printIssued(issued: Replies.TokenIssued, deed: string, { json }: ServerOptions): void {
  if (json) printJson(issued);
  else {
    // The token stands alone on standard output, so that a script can take it.
    print(safe(issued.token));
    complain(`${deed} the token ${issued.id}. It is shown only this once.`);
    issued.warnings?.forEach(complain);
  }
}

async function idOf(server: MetaledgerClient, idOrName: string): Promise<string> {
  const { tokens } = await server.get('/tokens');
  return (tokens.find(({ id }) => id === idOrName) ?? tokens.find(({ name }) => name === idOrName))?.id ?? idOrName;
}

export async function list(options: ServerOptions & { at?: string }): Promise<void> {
  const reply = await connect(options).get('/tokens', { query: { at: options.at } });
  if (options.json) {
    printJson(reply);
    return;
  }
  const header = ['ID', 'NAME', 'ROLES', 'PERMISSION SETS', 'ORGANIZATION', 'ISSUED', 'STATE'];
  const rows = reply.tokens.map((token) =>
    [
      token.id,
      token.name,
      token.roles.join(',') || '-',
      token.permissionSets ? token.permissionSets.join(',') || 'none' : '-',
      token.organizationId ?? '-',
      `${token.issuedAt} by ${token.issuedBy}`,
      stateOf(token, reply.at === undefined ? Date.now() : Date.parse(reply.at)),
    ].map(safe),
  );
  printTable(header, rows);
}

function stateOf({ revokedAt, revokedBy = '', expiresAt }: Replies.TokenList['tokens'][number], time: number): string {
  if (revokedAt !== undefined) return `revoked ${revokedAt} by ${revokedBy}`;
  if (expiresAt === undefined) return 'active';
  return `${Date.parse(expiresAt) > time ? 'active until' : 'expired'} ${expiresAt}`;
}

export async function revoke(idOrName: string, options: ServerOptions): Promise<void> {
  const server = connect(options);
  const id = await idOf(server, idOrName);
  const reply = await server.delete('/tokens/{id}', { path: { id } });
  if (options.json) printJson(reply);
  else print(`Revoked the token ${safe(id)}.`);
}
