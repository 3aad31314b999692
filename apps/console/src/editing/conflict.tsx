import type { ReactNode } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { SideBySide } from '../code/lazy';
import type { ItemState } from '../state/use-item';
import { hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { Card } from '../ui/layout';
import { Notice } from '../ui/states';
import { setAt } from '../code/text-edits';
import { unsaved, unsavedKey } from '../state/unsaved';
import type { EditedText } from './use-edited-text';

const LOSSES = {
  deleted: ['Someone has deleted this item', 'Create it again from my text'],
  discarded: ['Someone has discarded the draft that you were editing', 'Keep my text'],
} as const;

export function EditConflict({
  state,
  edited,
  onResolved,
}: {
  state: ItemState;
  edited: EditedText;
  onResolved: () => void;
}): ReactNode {
  const { ref, renamedTo, isDisabled } = state;
  const { change } = useScope();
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
  if (isDisabled) return null;
  if (renamedTo !== undefined) {
    const follow = (): void => {
      const [kept, to] = [unsaved.get(unsavedKey(ref, change)), { ...ref, name: renamedTo }];
      if (kept) unsaved.set(unsavedKey(to, change), { ...kept, text: setAt(['name'], renamedTo)(kept.text) });
      edited.forget();
      navigate(hrefToItem(to, 'edit'));
    };
    return (
      <Notice
        tone="warning"
        title={`Someone has renamed this item to ${renamedTo}`}
        actions={choice(`Go on in ${renamedTo}`, follow)}
      >
        Your text goes with you. Saving it here would make a second item.
      </Notice>
    );
  }
  const [title, keep] = edited.loss ? LOSSES[edited.loss] : ['Someone else has changed this item', 'Keep my text'];
  const clashes = [...new Set(edited.theirs.flatMap(({ merge }) => merge?.clashes ?? []))];
  const choices = [
    ...edited.theirs.flatMap(({ label, merge }) =>
      merge ? [choice(`Merge with ${label.toLowerCase()}`, merge.take)] : [],
    ),
    ...edited.theirs.map(({ label, take }) => choice(`Take ${label.toLowerCase()}`, take)),
    choice(keep, edited.keepMine),
  ];
  return (
    <>
      <Notice tone="warning" title={title} actions={choices}>
        Your text is untouched.{' '}
        {edited.theirs.length > 0 &&
          'A merge keeps the edits of both. If you keep your text, saving it undoes theirs. '}
        {clashes.length > 0 && `You have both changed ${clashes.join(', ')}, where a merge takes your value.`}
      </Notice>
      {edited.theirs.map(({ label, text }) => (
        <Card key={label}>
          <SideBySide labels={[label, 'Your text']} left={text} right={edited.text} />
        </Card>
      ))}
    </>
  );
}
