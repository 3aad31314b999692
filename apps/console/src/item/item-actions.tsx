import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import { type Item, type ItemRef } from '../api/replies';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { isInherited, type ItemState } from '../state/use-item';
import { RenameButton } from './rename';
import { RefreshDraft } from './refresh-draft';

interface DraftProps {
  item: ItemRef;
  /** The draft in view. */
  draft: Item;
  className?: string;
}

export function PublishDraft({ item, draft, className }: DraftProps): ReactNode {
  return (
    <CommandButton
      label="Publish draft"
      className={className}
      title={`Publish ${item.name}`}
      explanation={`The draft by ${draft.draftedBy} becomes what is served.`}
      verb="Publish"
      canMerge
      done={`Published ${item.name}.`}
      call={api.post('/meta/{type}/{name}/publish', {
        path: item,
        organization: item.organizationId ?? undefined,
        replaces: draft.version,
      })}
    />
  );
}

export function DiscardDraft({ item, draft, className }: DraftProps): ReactNode {
  return (
    <CommandButton
      label="Discard draft"
      className={className}
      title={`Discard the draft of ${item.name}`}
      explanation={`This is the draft by ${draft.draftedBy}. Its text remains in the history, and what is served stays as it is.`}
      verb="Discard"
      done={`Discarded the draft of ${item.name}.`}
      servesNothing
      destructive
      call={api.delete('/meta/{type}/{name}', {
        path: item,
        query: { state: 'draft' },
        organization: item.organizationId ?? undefined,
        replaces: draft.version,
      })}
    />
  );
}

function deletionOf({ ref, type, original }: ItemState): string {
  if (original?.origin === 'code')
    return 'This removes the stored item that code hides. The code item is still served.';
  const effect =
    ref.organizationId !== undefined && type?.allowOrgOverride
      ? `If the environment has an item of this name, ${ref.organizationId} is served that one again.`
      : 'It will no longer be served.';
  return `${effect} Its history stays, and it can be rolled back from there.`;
}

function editLabelOf(state: ItemState, selected: string | undefined): string {
  if (selected === undefined) return 'Edit';
  if (state.ref.organizationId === undefined) return 'Edit for everyone';
  return isInherited(state) && !state.draft ? `Override for ${selected}` : 'Edit';
}

export function ItemActions({ state }: { state: ItemState }): ReactNode {
  const { ref, active, original, draft, mayDraft, mayPublish } = state;
  const { organization } = useScope();
  const isCode = original?.origin === 'code';
  const isOwn = !isInherited(state);
  const editable = original?.editable ?? draft !== undefined;
  return (
    <>
      {ref.type === 'datasource' && active && (
        <a className="button" href={hrefTo(['datasources', ref.name])}>
          Connection
        </a>
      )}
      {mayPublish && original?.deletable && (isCode || isOwn) && (
        <CommandButton
          label={isCode ? 'Delete the stored item' : 'Delete'}
          title={`Delete ${ref.name}`}
          explanation={deletionOf(state)}
          verb="Delete"
          done={`Deleted ${ref.name}.`}
          destructive
          editsChange
          canMerge
          call={api.delete('/meta/{type}/{name}', {
            path: ref,
            organization: ref.organizationId,
            replaces: isCode ? undefined : original.version,
          })}
        />
      )}
      {mayPublish && original?.editable && isOwn && <RenameButton item={ref} active={original} />}
      {mayDraft && draft && <DiscardDraft item={ref} draft={draft} />}
      {mayDraft && draft && editable && <RefreshDraft item={ref} draft={draft} />}
      {mayPublish && draft && editable && <PublishDraft item={ref} draft={draft} />}
      {mayDraft && isCode && ref.type === 'object' && organization === undefined && (
        <a className="button" href={hrefToItem({ type: 'object_extension', name: ref.name }, 'edit')}>
          Add fields for everyone
        </a>
      )}
      {mayDraft && editable && (
        <a className="button primary" href={hrefToItem(ref, 'edit')}>
          {editLabelOf(state, organization)}
        </a>
      )}
    </>
  );
}
