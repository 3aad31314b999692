import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { open } from '../api/client';
import { useAction } from '../state/use-action';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';

/** A link cannot send a token, so the file is fetched first. */
export function ProofButton({ seq }: { seq: number }): ReactNode {
  const action = useAction();
  const download = async (signal: AbortSignal): Promise<void> => {
    const response = await open(api.get('/log/{seq}/proof', { path: { seq: String(seq) } }), signal);
    // As plain text, a browser would add ".txt" to its name.
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: 'application/octet-stream' }));
    Object.assign(document.createElement('a'), { href, download: `commit-${seq}.tlog-proof` }).click();
    URL.revokeObjectURL(href);
  };
  return (
    <>
      <button
        type="button"
        title="Anyone who has this log's public key can check it, with metaledger verify --proof"
        disabled={action.busy}
        onClick={() => action.run(download)}
      >
        Download its proof
      </button>
      {action.error && (
        <Dialog title={`The proof of commit ${seq}`} onClose={action.reset}>
          <Refused error={action.error} title="There is no proof" />
          <div className="row end">
            <button type="button" onClick={action.reset}>
              Close
            </button>
          </div>
        </Dialog>
      )}
    </>
  );
}
