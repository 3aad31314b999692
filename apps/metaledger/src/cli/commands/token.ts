import type { Role } from '@metaledger/catalog';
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
  const issued = await connect(options).post('/tokens', { body: grant });
  if (options.json) printJson(issued);
  else {
    // The token stands alone on standard output, so that a script can take it.
    print(safe(issued.token));
    complain(`Issued the token ${issued.id}. It is shown only this once.`);
    issued.warnings?.forEach(complain);
  }
}

export async function list(options: ServerOptions): Promise<void> {
  const reply = await connect(options).get('/tokens');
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
  const server = connect(options);
  const { tokens } = await server.get('/tokens');
  const id =
    (tokens.find((token) => token.id === idOrName) ?? tokens.find(({ name }) => name === idOrName))?.id ?? idOrName;
  const reply = await server.delete('/tokens/{id}', { path: { id } });
  if (options.json) printJson(reply);
  else print(`Revoked the token ${safe(id)}.`);
}
