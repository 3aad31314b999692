import { type ReactNode, useState } from 'react';
import { Dialog } from '../ui/dialog';
import { Form, Input } from '../ui/inputs';

export const ORGANIZATION_ID = { maxLength: 128, pattern: '[A-Za-z0-9][\\w.:@\\-]*' };

/** Organizations are not registered, so one that has no item yet can only be named. */
export function NameOrganization({ onNamed }: { onNamed: (id: string) => void }): ReactNode {
  const [id, setId] = useState<string>();
  const close = (): void => setId(undefined);
  return (
    <>
      <button type="button" onClick={() => setId('')}>
        Name an organization
      </button>
      {id !== undefined && (
        <Dialog title="Name an organization" onClose={close}>
          <Form
            onSubmit={() => {
              onNamed(id);
              close();
            }}
          >
            <p className="muted">Nothing is saved. An organization joins the list once it has an item of its own.</p>
            <Input
              label="Organization id"
              hint="Letters, digits and _ . : @ -, starting with a letter or a digit. Use the id that its tokens carry."
              required
              {...ORGANIZATION_ID}
              value={id}
              onChange={setId}
            />
            <div className="row end">
              <button type="button" onClick={close}>
                Cancel
              </button>
              <button className="primary">Select it</button>
            </div>
          </Form>
        </Dialog>
      )}
    </>
  );
}
