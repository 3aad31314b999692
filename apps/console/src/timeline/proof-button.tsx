import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { download } from '../api/download';
import { useAction } from '../state/use-action';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';
import { KeyButton } from './key-button';

export function ProofButton({ seq }: { seq: number }): ReactNode {
  const action = useAction();
  const proof = api.get('/log/{seq}/proof', { path: { seq: String(seq) } });
  return (
    <>
      <button
        type="button"
        title="Anyone who has this log's public key can check it, with metaledger verify --proof"
        disabled={action.busy}
        onClick={() => action.run((signal) => download(proof, `commit-${seq}.tlog-proof`, signal))}
      >
        Download its proof
      </button>
      <KeyButton />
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
