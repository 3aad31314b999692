import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { ChangeSummary } from '../api/replies';
import { numeral, words } from '../format';
import { OwnerNotice } from '../ui/owner-notice';
import { hrefTo, navigate, useRoute } from '../state/route';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { useReply } from '../state/use-reply';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';
import { Icon } from '../ui/icon';
import { Form, Input, TextArea } from '../ui/inputs';
import { Card, Page, Table, Tabs } from '../ui/layout';
import { Badge, Time } from '../ui/marks';
import { Pager, usePageInUrl } from '../ui/paging';
import { Empty, Loaded } from '../ui/states';
import { announce } from '../ui/toast';
import { ReadOnly } from '../ui/unavailable';

const PAGE_SIZE = 50;
const STATUSES = ['open', 'merged', 'closed'];

export function ChangeStatus({ status }: Pick<ChangeSummary, 'status'>): ReactNode {
  return <Badge tone={status === 'open' ? 'info' : status === 'merged' ? 'ok' : 'neutral'}>{status}</Badge>;
}

export function ChangesPage(): ReactNode {
  const { at, may } = useScope();
  const { status = 'open' } = useRoute().params;
  const [page, onPage] = usePageInUrl();
  const [isOpening, setOpening] = useState(false);
  const result = useReply(api.get('/changes', { query: { status, limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE } }));
  if (at !== undefined) return <ReadOnly title="Changes" />;
  return (
    <Page
      title="Changes"
      lead="Sets of edits that are reviewed, and go live as one commit."
      actions={
        may('draft') && (
          <button type="button" className="primary" onClick={() => setOpening(true)}>
            <Icon name="plus" /> New change
          </button>
        )
      }
    >
      {isOpening && <NewChange onClose={() => setOpening(false)} />}
      <Tabs
        label="Status"
        tabs={STATUSES.map((id) => ({
          label: words(id),
          href: hrefTo(['changes'], { status: id }),
          current: id === status,
        }))}
      />
      <Card>
        <Loaded result={result}>
          {({ changes, total }) => (
            <>
              {changes.length > 0 ? (
                <ChangeTable changes={changes} />
              ) : (
                <Empty icon="change" title={`No change is ${status}`} />
              )}
              <Pager page={page} size={PAGE_SIZE} total={total} onPage={onPage} />
            </>
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function ChangeTable({ changes }: { changes: ChangeSummary[] }): ReactNode {
  return (
    <Table label="Changes" columns={['Change', 'Items', 'Authors', 'Last activity']}>
      {changes.map(({ name, organizationId = '', title, itemCount, authors, updatedAt }) => (
        <tr key={`${organizationId}/${name}`}>
          <td>
            <a className="mono" href={hrefTo(['changes', name], { org: organizationId })}>
              {name}
            </a>{' '}
            {organizationId && <Badge>{organizationId}</Badge>}
            <p className="muted detail">{title}</p>
          </td>
          <td>{numeral(itemCount)}</td>
          <td>{authors.join(', ')}</td>
          <td className="muted">
            <Time iso={updatedAt} />
          </td>
        </tr>
      ))}
    </Table>
  );
}

function NewChange({ onClose }: { onClose: () => void }): ReactNode {
  const { organization } = useScope();
  const [body, setBody] = useState({ name: '', title: '', description: '' });
  const action = useAction();
  const create = async (): Promise<void> => {
    await send(api.post('/changes', { body, organization }));
    announce(`Opened the change ${body.name}.`, [organization], false);
    navigate(hrefTo(['catalog'], { change: body.name }));
  };
  return (
    <Dialog title="New change" onClose={onClose}>
      <Form onSubmit={() => action.run(create)}>
        <OwnerNotice owners={[organization]} goesLive={false} />
        <Input
          label="Name"
          hint="Such as add-invoices. It is never used twice."
          required
          value={body.name}
          onChange={(name) => setBody({ ...body, name })}
        />
        <Input label="Title" maxLength={200} value={body.title} onChange={(title) => setBody({ ...body, title })} />
        <TextArea
          label="Description"
          value={body.description}
          onChange={(description) => setBody({ ...body, description })}
        />
        {action.error && <Refused error={action.error} />}
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={action.busy}>
            Open the change
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
