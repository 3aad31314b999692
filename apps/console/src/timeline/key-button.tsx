import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { open } from '../api/client';
import { useAction } from '../state/use-action';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';
import { CopyField } from '../ui/inputs';

export function KeyButton(): ReactNode {
  const [key, setKey] = useState<string>();
  const action = useAction();
  const show = async (signal: AbortSignal): Promise<void> =>
    setKey((await (await open(api.get('/log/key'), signal)).text()).trim());
  const close = (): void => {
    setKey(undefined);
    action.reset();
  };
  return (
    <>
      <button type="button" disabled={action.busy} onClick={() => action.run(show)}>
        Public key
      </button>
      {(key ?? action.error) !== undefined && (
        <Dialog title="The public key of this log" onClose={close}>
          <div className="stack">
            <p className="muted">
              Whoever checks a proof or evidence gives it to <code>metaledger verify</code> as <code>--key</code>. It is
              no secret.
            </p>
            {action.error ? (
              <Refused error={action.error} title="There is no key" />
            ) : (
              <CopyField label="Key" value={key ?? ''} />
            )}
            <div className="row end">
              <button type="button" onClick={close}>
                Close
              </button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
