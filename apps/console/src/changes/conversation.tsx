import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { Change } from '../api/replies';
import { useKept } from '../state/unsaved';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Refused } from '../ui/findings';
import { Form, TextArea } from '../ui/inputs';
import { Card } from '../ui/layout';
import { Badge, Time } from '../ui/marks';

export function Conversation({ change }: { change: Change }): ReactNode {
  const { may } = useScope();
  const [message, setMessage] = useKept(`comment ${change.organizationId ?? ''}/${change.name}`, '');
  const action = useAction();
  const entries: (Change['comments'][number] & { current?: boolean })[] = [...change.comments, ...change.approvals];
  const comment = async (): Promise<void> => {
    await send(
      api.post('/changes/{change}/comment', {
        path: { change: change.name },
        body: { message },
        organization: change.organizationId,
      }),
    );
    // What was typed while it was on its way is the start of another.
    setMessage((typed) => (typed.startsWith(message) ? typed.slice(message.length).trimStart() : typed));
  };
  return (
    <Card title="Conversation">
      {entries.length === 0 && <p className="padded muted">No comments or approvals.</p>}
      <ol className="entries">
        {entries
          .sort((one, other) => one.ts.localeCompare(other.ts))
          .map(({ actor, ts, message: text, current }, index) => (
            <li key={index} className="padded">
              <div className="row detail">
                <strong>{actor}</strong>
                {current !== undefined &&
                  (current ? <Badge tone="ok">approved</Badge> : <Badge>approval lapsed</Badge>)}
                <Time iso={ts} />
              </div>
              <p className="prose">{text}</p>
            </li>
          ))}
      </ol>
      {change.status !== 'open' && message !== '' && (
        <div className="padded">
          <TextArea
            label="Your comment"
            hint="The change has ended, so this was not sent."
            value={message}
            onChange={setMessage}
          />
        </div>
      )}
      {change.status === 'open' && may('draft') && (
        <Form className="padded stack" onSubmit={() => action.run(comment)}>
          <TextArea label="Your comment" maxLength={4000} value={message} onChange={setMessage} />
          {action.error && <Refused error={action.error} />}
          <div className="row">
            <button disabled={action.busy || message.trim() === ''}>Comment</button>
          </div>
        </Form>
      )}
    </Card>
  );
}
