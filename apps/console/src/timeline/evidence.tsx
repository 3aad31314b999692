import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { download } from '../api/download';
import { useRoute } from '../state/route';
import { useAction } from '../state/use-action';
import { TimeFilter } from '../ui/filters';
import { Refused } from '../ui/findings';
import { Form } from '../ui/inputs';
import { KeyButton } from './key-button';

export function Evidence(): ReactNode {
  const { since, until } = useRoute().params;
  const action = useAction();
  const call = api.get('/log/evidence', { query: { since, until } });
  return (
    <Form
      className="card padded stack narrow"
      onSubmit={() => action.run((signal) => download(call, 'evidence.zip', signal))}
    >
      <p>
        The ZIP file has a report with the exceptions first, tables of commits, refusals and tokens, and the proofs that
        they rest on. It covers the whole environment. Leave a time empty to go to that end of the log.
      </p>
      <div className="filters">
        <TimeFilter param="since" label="Since" />
        <TimeFilter param="until" label="Until" />
      </div>
      {action.error && <Refused error={action.error} title="There is no evidence" />}
      <div className="row">
        <button className="primary" disabled={action.busy}>
          {action.busy ? 'Writing the evidence…' : 'Download the evidence'}
        </button>
        <KeyButton />
      </div>
      <p className="muted detail">
        To check it, unpack it and run <code>metaledger verify --evidence FOLDER --key KEY</code>.
      </p>
    </Form>
  );
}
