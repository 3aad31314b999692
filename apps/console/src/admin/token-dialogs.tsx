import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import { send } from '../api/client';
import type { Reply, Token } from '../api/replies';
import { token as heldToken } from '../api/token';
import { fromLocalInput } from '../format';
import { ORGANIZATION_ID } from '../organizations/name-organization';
import { useNames, type Option } from '../state/names';
import { useScope } from '../state/scope';
import { useAction } from '../state/use-action';
import { Dialog } from '../ui/dialog';
import { FormDialog } from '../ui/form-dialog';
import { Checkboxes, CopyField, Input, Select } from '../ui/inputs';
import { Notice } from '../ui/states';
import { announce } from '../ui/toast';

interface Props {
  onClose: () => void;
  onDone: (issued?: Reply<'issueToken'>) => void;
}

type Role = Token['roles'][number];

const ROLES: [Role, string][] = [
  ['reader', 'Reader: reads what is served'],
  ['author', 'Author: writes drafts and changes'],
  ['publisher', 'Publisher: approves and makes things live'],
  ['auditor', 'Auditor: reads the log and the past'],
  ['data-reader', 'Data reader: reads all records'],
  ['data-writer', 'Data writer: writes all records'],
  ['admin', 'Admin: may do everything'],
];

const OVERLAPS: Option[] = [
  ['0', 'At once'],
  ['3600', 'In an hour'],
  ['86400', 'In a day'],
  ['604800', 'In a week'],
];

export function IssueDialog({ onClose, onDone }: Props): ReactNode {
  const { organization = '' } = useScope();
  const [grant, setGrant] = useState({
    name: '',
    organization,
    expires: '',
    roles: [] as string[],
    sets: [] as string[],
    positions: [] as string[],
  });
  const change = (changes: Partial<typeof grant>): void => setGrant({ ...grant, ...changes });
  const [sets, positions] = [useNames('permission'), useNames('position')];
  const issue = async (): Promise<void> => {
    const membership = grant.sets.length > 0 && { permissionSets: grant.sets, positions: grant.positions };
    const body = {
      name: grant.name,
      roles: grant.roles as Role[],
      organizationId: grant.organization || undefined,
      expiresAt: fromLocalInput(grant.expires),
      ...membership,
    };
    onDone(await send(api.post('/tokens', { body })));
  };
  return (
    <FormDialog title="New token" verb="Issue the token" action={useAction()} work={issue} onClose={onClose}>
      <Input
        label="Name"
        hint="The log shows it as the actor. A name is never used twice."
        required
        value={grant.name}
        onChange={(name) => change({ name })}
      />
      <Checkboxes label="Roles" options={ROLES} chosen={grant.roles} onChange={(roles) => change({ roles })} />
      {sets.length > 0 && (
        <Checkboxes
          label="Permission sets, which alone then say what it may do with records"
          options={sets}
          chosen={grant.sets}
          onChange={(chosen) => change({ sets: chosen })}
        />
      )}
      {grant.sets.length > 0 && positions.length > 0 && (
        <Checkboxes
          label="Positions"
          options={positions}
          chosen={grant.positions}
          onChange={(chosen) => change({ positions: chosen })}
        />
      )}
      <Input
        label="Only for the organization"
        hint="Leave it empty for the whole environment."
        {...ORGANIZATION_ID}
        value={grant.organization}
        onChange={(id) => change({ organization: id })}
      />
      <Input
        label="Expires"
        hint="Leave it empty for never."
        type="datetime-local"
        value={grant.expires}
        onChange={(expires) => change({ expires })}
      />
    </FormDialog>
  );
}

export function RotateDialog({ token: { id, name }, onClose, onDone }: Props & { token: Token }): ReactNode {
  const [overlap, setOverlap] = useState('0');
  const [expires, setExpires] = useState('');
  const body = { overlapSeconds: Number(overlap), expiresAt: fromLocalInput(expires) };
  const rotate = async (): Promise<void> => {
    const issued = await send(api.post('/tokens/{id}/rotate', { path: { id }, body }));
    // Otherwise this tab would be signed out before its user had seen the new secret.
    if (heldToken.value?.startsWith(`ml_${id}_`)) heldToken.set(issued.token);
    onDone(issued);
  };
  return (
    <FormDialog title={`Rotate ${name}`} verb="Rotate" action={useAction()} work={rotate} onClose={onClose}>
      <p className="muted">It gets a new secret, and keeps its name and its rights.</p>
      <Select label="The old secret stops working" value={overlap} options={OVERLAPS} onChange={setOverlap} />
      <Input
        label="Expires"
        hint="Leave it empty to keep its expiry."
        type="datetime-local"
        value={expires}
        onChange={setExpires}
      />
    </FormDialog>
  );
}

export function RevokeDialog({ token: { id, name }, onClose, onDone }: Props & { token: Token }): ReactNode {
  const revoke = async (): Promise<void> => {
    await send(api.delete('/tokens/{id}', { path: { id } }));
    announce(`Revoked ${name}.`);
    onDone();
  };
  return (
    <FormDialog title={`Revoke ${name}`} verb="Revoke" destructive action={useAction()} work={revoke} onClose={onClose}>
      <p className="muted">It stops working at once, and its name cannot be used again.</p>
    </FormDialog>
  );
}

export function SecretDialog({
  issued: { token, warnings = [] },
  onClose,
}: {
  issued: Reply<'issueToken'>;
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog title="Copy the token now" onClose={onClose}>
      <div className="stack">
        <CopyField label="Secret" hint="It is shown only this once." value={token} />
        {warnings.map((warning) => (
          <Notice key={warning} tone="warning" title={warning} />
        ))}
        <div className="row end">
          <button type="button" onClick={onClose}>
            Done
          </button>
        </div>
      </div>
    </Dialog>
  );
}
