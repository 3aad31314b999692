import type { ReactNode } from 'react';
import { useScope } from '../state/scope';
import { Notice } from '../ui/states';
import type { EditedText } from './use-edited-text';

/** Says whose draft an item has, and lets the user continue it or leave it. */
export function DraftNotice({ edited, isServed }: { edited: EditedText; isServed: boolean }): ReactNode {
  const { me } = useScope();
  const { continued, passedOver } = edited;
  const draft = continued ?? passedOver;
  if (!draft) return null;
  const isMine = draft.draftedBy === me.name;
  const whose = isMine ? 'your draft' : `the draft by ${draft.draftedBy}`;
  const other = continued ? (isServed ? 'Edit the served text instead' : 'Start afresh instead') : `Continue ${whose}`;
  return (
    <Notice
      tone={isMine ? 'info' : 'warning'}
      title={`You are ${continued ? 'continuing' : 'not editing'} ${whose}`}
      actions={
        <button type="button" onClick={() => edited.chooseDraft(!continued)}>
          {other}
        </button>
      }
    >
      {continued
        ? 'Saving replaces that draft. Publishing makes all of this text live, and discards the draft.'
        : 'Publishing makes only your text live, and leaves that draft waiting.'}
    </Notice>
  );
}
