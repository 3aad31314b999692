import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Reply, Token } from '../api/replies';
import { dateAndTime, words } from '../format';
import { useReply } from '../state/use-reply';
import { Card, Table } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Paged } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { IssueDialog, RevokeDialog, RotateDialog, SecretDialog } from './token-dialogs';

type Step =
  { kind: 'issue' } | { kind: 'rotate' | 'revoke'; token: Token } | { kind: 'show'; issued: Reply<'issueToken'> };

export function Tokens(): ReactNode {
  const result = useReply(api.get('/tokens', { organization: undefined }));
  const [step, setStep] = useState<Step>();
  const close = (): void => setStep(undefined);
  const done = (issued?: Reply<'issueToken'>): void => {
    result.reload();
    setStep(issued && { kind: 'show', issued });
  };
  const button = (token: Token, kind: 'rotate' | 'revoke'): ReactNode => (
    <button
      type="button"
      className="small"
      aria-label={`${words(kind)} ${token.name}`}
      onClick={() => setStep({ kind, token })}
    >
      {words(kind)}
    </button>
  );
  return (
    <Card
      title="Tokens"
      aside={
        <button type="button" className="small primary" onClick={() => setStep({ kind: 'issue' })}>
          New token
        </button>
      }
    >
      <Loaded result={result}>
        {({ tokens }) =>
          tokens.length === 0 ? (
            <Empty icon="key" title="No token has been issued" />
          ) : (
            <Paged rows={tokens.toReversed()} size={50} inUrl>
              {(rows) => (
                <Table label="Tokens" columns={['Name', 'Rights', 'Issued', 'State', 'Actions']}>
                  {rows.map((token) => (
                    <tr key={token.id}>
                      <td>
                        {token.name} {token.organizationId && <Badge>{token.organizationId}</Badge>}
                      </td>
                      <td>
                        {[...token.roles, ...(token.permissionSets ?? []).map((set) => `the set ${set}`)].join(', ') ||
                          'none'}
                      </td>
                      <td className="muted">
                        <Time iso={token.issuedAt} /> by {token.issuedBy}
                      </td>
                      <td>
                        <TokenState token={token} />
                      </td>
                      <td className="nowrap">
                        {token.revokedAt === undefined && (
                          <>
                            {button(token, 'rotate')} {button(token, 'revoke')}
                          </>
                        )}
                      </td>
                    </tr>
                  ))}
                </Table>
              )}
            </Paged>
          )
        }
      </Loaded>
      {step?.kind === 'issue' && <IssueDialog onClose={close} onDone={done} />}
      {step?.kind === 'rotate' && <RotateDialog token={step.token} onClose={close} onDone={done} />}
      {step?.kind === 'revoke' && <RevokeDialog token={step.token} onClose={close} onDone={done} />}
      {step?.kind === 'show' && <SecretDialog issued={step.issued} onClose={close} />}
    </Card>
  );
}

function TokenState({ token: { revokedAt, revokedBy = '', expiresAt } }: { token: Token }): ReactNode {
  if (revokedAt !== undefined) return <Badge tone="error">revoked by {revokedBy}</Badge>;
  if (expiresAt === undefined) return <Badge tone="ok">active</Badge>;
  return Date.parse(expiresAt) > Date.now() ? (
    <Badge tone="ok">active until {dateAndTime(expiresAt)}</Badge>
  ) : (
    <Badge tone="warning">expired</Badge>
  );
}
