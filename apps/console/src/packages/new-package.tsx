import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { inChange } from '../api/outcomes';
import { OwnerNotice } from '../ui/owner-notice';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Dialog } from '../ui/dialog';
import { Refused } from '../ui/findings';
import { Form, Input } from '../ui/inputs';
import { announce } from '../ui/toast';

export function NewPackage({ onClose }: { onClose: () => void }): ReactNode {
  const { change } = useScope();
  const [manifest, setManifest] = useState({ id: '', name: '', version: '1.0.0' });
  const [message, setMessage] = useState('');
  const action = useAction();
  const create = async (): Promise<void> => {
    await send(api.post('/packages', { query: { change, message }, body: { manifest } }));
    announce(inChange(`Created the package ${manifest.id}.`, change), [undefined]);
    onClose();
  };
  const input = (key: keyof typeof manifest, label: string, hint?: string): ReactNode => (
    <Input
      label={label}
      hint={hint}
      required
      value={manifest[key]}
      onChange={(text) => setManifest({ ...manifest, [key]: text })}
    />
  );
  return (
    <Dialog title="New package" onClose={onClose}>
      <Form onSubmit={() => action.run(create)}>
        <OwnerNotice owners={[undefined]} />
        {input('id', 'Id', 'Lower-case words joined by dots, such as com.example.crm.')}
        {input('name', 'Name')}
        {input('version', 'Version')}
        <Input label="Message" hint="Optional. It stays in the log." value={message} onChange={setMessage} />
        {action.error && <Refused error={action.error} />}
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={action.busy}>
            Create the package
          </button>
        </div>
      </Form>
    </Dialog>
  );
}
