import type { ReactNode } from 'react';
import type { Action } from '../state/use-action';
import { Dialog } from './dialog';
import { Refused } from './findings';
import { Form } from './inputs';

interface FormDialogProps {
  title: string;
  /** The label of the button that confirms. */
  verb: string;
  destructive?: boolean;
  action: Action;
  work: () => Promise<void>;
  onClose: () => void;
  children: ReactNode;
}

/** For a write that has no dry run. */
export function FormDialog({ title, verb, destructive, action, work, onClose, children }: FormDialogProps): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Form onSubmit={() => action.run(work)}>
        {children}
        {action.error && <Refused error={action.error} />}
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className={destructive ? 'danger' : 'primary'} disabled={action.busy}>
            {verb}
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
