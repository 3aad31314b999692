import { type ReactNode, useState } from 'react';
import { api, withQuery } from '@metaledger/client';
import { send } from '../api/client';
import { ApiError } from '../api/errors';
import { counted, numeral, words } from '../format';
import { hrefTo } from '../state/route';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { FormDialog } from '../ui/form-dialog';
import { Checkbox, Input } from '../ui/inputs';
import { Card, Table } from '../ui/layout';
import { Pager, usePageInUrl } from '../ui/paging';
import { Empty, Loaded, Notice } from '../ui/states';
import { announce } from '../ui/toast';

const PAGE_SIZE = 50;
const OWNED = ['items', 'drafts', 'changes', 'tokens', 'records'] as const;

export function Organizations(): ReactNode {
  const [page, onPage] = usePageInUrl();
  const query = { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
  const result = useReply(api.get('/organizations', { query, organization: undefined }), { smooth: true });
  const [removing, setRemoving] = useState<string>();
  return (
    <Card title="Organizations">
      <Loaded result={result}>
        {({ organizations, total, unreachable }) =>
          total === 0 ? (
            <Empty icon="catalog" title="No organization has anything yet">
              One appears here with its first token, item or record.
            </Empty>
          ) : (
            <>
              {unreachable && (
                <Notice tone="warning" title={`The records in ${unreachable.join(', ')} could not be counted`} />
              )}
              <Table label="Organizations" columns={['Organization', ...OWNED.map(words), 'Findings', 'Actions']}>
                {organizations.map(({ id, findings, ...owned }) => (
                  <tr key={id}>
                    <td>
                      <a href={hrefTo(['catalog'], { org: id })}>{id}</a>
                    </td>
                    {OWNED.map((kind) => (
                      <td key={kind}>{numeral(owned[kind])}</td>
                    ))}
                    <td>
                      <a href={hrefTo(['diagnostics'], { org: id })}>
                        {numeral(Object.values(findings).reduce((sum, count) => sum + count, 0))}
                      </a>
                    </td>
                    <td>
                      <button
                        type="button"
                        className="small"
                        aria-label={`Remove ${id}`}
                        onClick={() => setRemoving(id)}
                      >
                        Remove
                      </button>
                    </td>
                  </tr>
                ))}
              </Table>
              <Pager page={page} size={PAGE_SIZE} total={total} onPage={onPage} />
            </>
          )
        }
      </Loaded>
      {removing !== undefined && (
        <RemoveDialog id={removing} onClose={() => setRemoving(undefined)} onDone={result.reload} />
      )}
    </Card>
  );
}

function RemoveDialog({ id, onClose, onDone }: { id: string; onClose: () => void; onDone: () => void }): ReactNode {
  const [typed, setTyped] = useState('');
  const [erase, setErase] = useState(false);
  const call = api.delete('/organizations/{organization}', { path: { organization: id }, organization: undefined });
  const counts = useReply(withQuery(call, { dryRun: true }), { fixed: true });
  const remove = async (): Promise<void> => {
    if (typed !== id) throw new ApiError('INVALID_REQUEST', `Type ${id} to confirm.`);
    const { kept = [] } = await send(withQuery(call, { force: true, erase }));
    announce([`Removed ${id}.`, ...kept].join(' '));
    onClose();
    onDone();
  };
  return (
    <FormDialog
      title={`Remove ${id}`}
      verb="Remove for good"
      destructive
      action={useAction()}
      work={remove}
      onClose={onClose}
    >
      <Loaded result={counts}>
        {({ removed }) => (
          <Notice tone="warning" title="Its records cannot be brought back">
            This removes{' '}
            {new Intl.ListFormat('en').format(OWNED.map((kind) => counted(removed[kind], kind.slice(0, -1))))}.
          </Notice>
        )}
      </Loaded>
      <Checkbox label="Also erase the text of its items from the log" checked={erase} onChange={setErase} />
      <Input label={`Type ${id} to confirm`} required value={typed} onChange={setTyped} />
    </FormDialog>
  );
}
