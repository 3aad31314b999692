import type { ReactNode } from 'react';
import { SideBySide } from '../code/lazy';
import { Card } from '../ui/layout';
import { Notice } from '../ui/states';
import type { EditedText } from './use-edited-text';

export function EditConflict({ edited, onResolved }: { edited: EditedText; onResolved: () => void }): ReactNode {
  const choice = (label: string, choose: () => void): ReactNode => (
    <button
      key={label}
      type="button"
      onClick={() => {
        choose();
        onResolved();
      }}
    >
      {label}
    </button>
  );
  const choices = [
    ...edited.theirs.map(({ label, take }) => choice(`Take ${label.toLowerCase()}`, take)),
    choice('Keep my text', edited.keepMine),
  ];
  return (
    <>
      <Notice tone="warning" title="Someone else has changed this item" actions={choices}>
        Your text is untouched. Bring over what you need, then choose which version to go on with.
      </Notice>
      {edited.theirs.map(({ label, text }) => (
        <Card key={label}>
          <SideBySide labels={[label, 'Your text']} left={text} right={edited.text} />
        </Card>
      ))}
    </>
  );
}
