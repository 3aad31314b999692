import { type ReactNode, useState } from 'react';
import { head } from '../api/head';
import { numeral } from '../format';
import { hrefWith, navigate } from '../state/route';
import { useScope } from '../state/scope';
import { useStore } from '../api/store';
import { Dialog } from '../ui/dialog';
import { Icon } from '../ui/icon';
import { Form } from '../ui/inputs';
import { MomentInput } from '../ui/moment-input';

export function TimeControl(): ReactNode {
  const { at } = useScope();
  const newest = useStore(head);
  const [chosen, setChosen] = useState<string>();
  const close = (): void => setChosen(undefined);
  const travel = (): void => {
    navigate(hrefWith({ at: chosen, page: undefined, before: undefined }));
    close();
  };
  return (
    <div className="row">
      {at === undefined && <span className="muted">Now, at commit {numeral(newest)}</span>}
      <button type="button" onClick={() => setChosen(at ?? String(newest))}>
        <Icon name="clock" /> Go to a moment
      </button>
      {chosen !== undefined && (
        <Dialog title="Go to a moment" onClose={close}>
          <Form onSubmit={travel}>
            <p className="muted">Every view will show what was served then, read-only.</p>
            <MomentInput label="Moment" value={chosen} onChange={setChosen} />
            <div className="row end">
              <button type="button" onClick={close}>
                Cancel
              </button>
              <button className="primary">Go</button>
            </div>
          </Form>
        </Dialog>
      )}
    </div>
  );
}
