import { type ReactNode, useState } from 'react';
import type { ApiError } from '../api/errors';
import { Checkbox } from './inputs';

interface ForceChoiceProps {
  /** A refusal that `force` would lift, if there is one. */
  refusal?: ApiError;
  label: string;
  checked: boolean;
  onChange: (force: boolean) => void;
}

const AS_EXAMPLE = 'It is no real credential, so keep it in the log for good (force)';

/** Once it is ticked the refusal is gone, so it keeps the words that it was ticked with. */
export function ForceChoice({ refusal, label, checked, onChange }: ForceChoiceProps): ReactNode {
  const [agreed, setAgreed] = useState(label);
  if (!checked && !refusal) return null;
  const asked = checked ? agreed : refusal?.holdsCredential ? AS_EXAMPLE : label;
  const choose = (force: boolean): void => {
    setAgreed(asked);
    onChange(force);
  };
  return <Checkbox label={asked} checked={checked} onChange={choose} />;
}
