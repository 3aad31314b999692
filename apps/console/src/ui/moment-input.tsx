import { type ReactNode, useState } from 'react';
import { head } from '../api/head';
import { fromLocalInput, toLocalInput } from '../format';
import { wholeNumber } from '../state/route';
import { useStore } from '../api/store';
import { Input, Select } from './inputs';

/** Picks a commit or a time, in the API's format. */
export function MomentInput({
  label,
  value,
  onChange,
}: {
  label: string;
  value: string;
  onChange: (moment: string) => void;
}): ReactNode {
  const newest = useStore(head);
  const [kind, setKind] = useState(wholeNumber(value) === undefined ? 'time' : 'commit');
  const [time, setTime] = useState(toLocalInput(kind === 'time' ? value : new Date().toISOString()));
  const chooseTime = (text: string): void => {
    setTime(text);
    onChange(fromLocalInput(text, 1000) ?? '');
  };
  const chooseKind = (chosen: string): void => {
    setKind(chosen);
    if (chosen === 'time') chooseTime(time);
    else onChange(String(newest));
  };
  return (
    <fieldset className="filters" aria-label={label}>
      <Select
        label={label}
        value={kind}
        onChange={chooseKind}
        options={[
          ['commit', 'After a commit'],
          ['time', 'At a time'],
        ]}
      />
      {kind === 'commit' ? (
        <Input label="Commit" type="number" required min={0} max={newest} value={value} onChange={onChange} />
      ) : (
        <Input label="Local time" type="datetime-local" required step={1} value={time} onChange={chooseTime} />
      )}
    </fieldset>
  );
}
