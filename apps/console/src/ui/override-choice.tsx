import type { ReactNode } from 'react';
import { useNeedsApproval } from '../state/lookups';
import { useScope } from '../state/scope';
import { Checkbox } from './inputs';

/** Lets an admin do without the approvals that the policy requires of a change to the environment. */
export function OverrideChoice(props: { checked: boolean; onChange: (checked: boolean) => void }): ReactNode {
  const { may } = useScope();
  if (!useNeedsApproval(undefined) || !may('set-policy')) return null;
  return <Checkbox label="Override the approvals. The log will show that, and the message must say why" {...props} />;
}
