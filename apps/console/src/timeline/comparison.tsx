import { type ReactNode, useState } from 'react';
import { head } from '../api/head';
import type { LogDiff } from '../api/replies';
import { counted } from '../format';
import { hrefWith, navigate, useRoute } from '../state/route';
import { useReply } from '../state/use-reply';
import { CatalogChanges } from '../ui/differences';
import { Form } from '../ui/inputs';
import { Card } from '../ui/layout';
import { MomentInput } from '../ui/moment-input';
import { Empty, Loaded } from '../ui/states';

export function Comparison(): ReactNode {
  const { from, to } = useRoute().params;
  const diff = useReply<LogDiff>(from !== undefined && { path: '/log/diff', query: { from, to } }, {
    fixed: to !== undefined,
  });
  return (
    <>
      <MomentsForm
        key={[from, to].join()}
        from={from ?? String(Math.max(0, head.value - 1))}
        to={to ?? String(head.value)}
      />
      {from === undefined ? (
        <Card>
          <Empty icon="clock" title="Choose two moments">
            You will see how the whole catalog differs between them, code included.
          </Empty>
        </Card>
      ) : (
        <Loaded result={diff}>
          {(loaded) => (
            <Card
              title={`From commit ${loaded.from} to commit ${loaded.to}`}
              aside={<span className="muted">{counted(loaded.changes.length, 'item')}</span>}
            >
              {loaded.changes.length > 0 ? (
                <CatalogChanges diff={loaded} />
              ) : (
                <Empty icon="ok" title="The same definitions were served" />
              )}
            </Card>
          )}
        </Loaded>
      )}
    </>
  );
}

function MomentsForm(initial: { from: string; to: string }): ReactNode {
  const [from, setFrom] = useState(initial.from);
  const [to, setTo] = useState(initial.to);
  return (
    <Form className="filters" onSubmit={() => navigate(hrefWith({ from, to }))}>
      <MomentInput label="From" value={from} onChange={setFrom} />
      <MomentInput label="To" value={to} onChange={setTo} />
      <button className="primary">Compare</button>
    </Form>
  );
}
