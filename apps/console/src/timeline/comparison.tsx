import { type ReactNode, useState } from 'react';
import { head } from '../api/head';
import { counted } from '../format';
import { hrefWith, navigate, useRoute } from '../state/route';
import { Form } from '../ui/inputs';
import { Card } from '../ui/layout';
import { MomentInput } from '../ui/moment-input';
import { Empty } from '../ui/states';
import { CatalogChanges } from './catalog-changes';

export function Comparison(): ReactNode {
  const { from, to } = useRoute().params;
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
        <CatalogChanges
          key={`diff ${from} ${to ?? ''}`}
          from={from}
          to={to}
          none={<Empty icon="ok" title="The same definitions were served" />}
          frame={(diff, list) => (
            <Card
              title={`From commit ${diff.from} to commit ${diff.to}`}
              aside={<span className="muted">{counted(diff.total, 'item')}</span>}
            >
              {list}
            </Card>
          )}
        />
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
