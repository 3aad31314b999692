import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import { inChange } from '../api/outcomes';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { FormDialog } from '../ui/form-dialog';
import { Input } from '../ui/inputs';
import { OverrideChoice } from '../ui/override-choice';
import { OwnerNotice } from '../ui/owner-notice';
import { announce } from '../ui/toast';

export function NewPackage({ onClose }: { onClose: () => void }): ReactNode {
  const { change } = useScope();
  const [manifest, setManifest] = useState({ id: '', name: '', version: '1.0.0' });
  const [message, setMessage] = useState('');
  const [override, setOverride] = useState(false);
  const action = useAction();
  const create = async (): Promise<void> => {
    await send(api.post('/packages', { query: { change, message, override }, body: { manifest } }));
    announce(inChange(`Created the package ${manifest.id}.`, change), [undefined], change === undefined);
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
    <FormDialog title="New package" verb="Create the package" action={action} work={create} onClose={onClose}>
      <OwnerNotice owners={[undefined]} goesLive={change === undefined} />
      {input('id', 'Id', 'Lower-case words joined by dots, such as com.example.crm.')}
      {input('name', 'Name')}
      {input('version', 'Version')}
      <Input label="Message" hint="Optional. It stays in the log." value={message} onChange={setMessage} />
      {change === undefined && <OverrideChoice checked={override} onChange={setOverride} />}
    </FormDialog>
  );
}
