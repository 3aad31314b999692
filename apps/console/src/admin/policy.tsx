import { type ReactNode, useState } from 'react';
import { api } from '@metaledger/client';
import type { Reply } from '../api/replies';
import { useKept } from '../state/unsaved';
import { useReply } from '../state/use-reply';
import { CommandButton } from '../ui/command';
import type { Option } from '../state/names';
import { Checkboxes, Input } from '../ui/inputs';
import { Loaded } from '../ui/states';

/** The warnings that a policy most often turns into refusals. */
const WARNINGS: Option[] = [
  ['destructive-change', 'Destructive changes, even when they are forced'],
  ['secret-suspected', 'Text that looks like a credential'],
  ['key-unknown', 'Keys that their type does not know'],
  ['option-unknown', 'Values that are no option of their field'],
  ['expression-not-run', 'Formulas that cannot be run'],
  ['used-by-draft', 'Deleting what a draft uses'],
];

export function Policy(): ReactNode {
  const result = useReply(api.get('/policy', { organization: undefined }));
  return <Loaded result={result}>{(policy) => <PolicyForm policy={policy} />}</Loaded>;
}

function PolicyForm({ policy }: { policy: Reply<'getPolicy'> }): ReactNode {
  const [typed, setTyped] = useKept<{ approvals?: string; refuse?: string[] }>('policy', {});
  const [other, setOther] = useState('');
  const { approvals = String(policy.requiredApprovals), refuse = policy.refuse } = typed;
  // What was not touched is left out, so that another admin's change to it stays.
  const body = {
    requiredApprovals: typed.approvals === undefined ? undefined : Number(approvals),
    refuse: other.trim() === '' ? typed.refuse : [...refuse, other.trim()],
  };
  const clear = (): void => {
    setTyped({});
    setOther('');
  };
  return (
    <div className="card padded stack narrow">
      <Input
        label="Approvals that a change needs"
        hint="Above 0, the environment changes only through approved changes, or when an admin overrides that."
        type="number"
        min={0}
        value={approvals}
        onChange={(text) => setTyped({ ...typed, approvals: text })}
      />
      <Checkboxes
        label="Refuse these, which would otherwise pass with a warning"
        options={WARNINGS}
        chosen={refuse}
        onChange={(chosen) => setTyped({ ...typed, refuse: chosen })}
      />
      <Input
        label="Also refuse the rule"
        hint="The name that a warning shows beside it."
        value={other}
        onChange={setOther}
      />
      <div className="row">
        <CommandButton
          label="Save the policy"
          className="primary"
          disabled={approvals === '' || (body.requiredApprovals ?? body.refuse) === undefined}
          title="Change the policy"
          explanation="It holds for every command from now on, and the log shows who changed it."
          verb="Save"
          done="Saved the policy."
          call={api.put('/policy', { body, organization: undefined })}
          onDone={clear}
        />
      </div>
    </div>
  );
}
