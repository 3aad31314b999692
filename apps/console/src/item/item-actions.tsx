import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { ItemRef } from '../api/replies';
import { hrefTo, hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { isInherited, type ItemState } from './use-item';
import { RenameButton } from './rename';

interface DraftProps {
  item: ItemRef;
  /** The hash of the draft in view. */
  version: string;
  className?: string;
}

export function PublishDraft({ item, version, className }: DraftProps): ReactNode {
  return (
    <CommandButton
      label="Publish draft"
      className={className}
      title={`Publish ${item.name}`}
      explanation="The draft becomes what is served."
      verb="Publish"
      canMerge
      done={`Published ${item.name}.`}
      call={api.post('/meta/{type}/{name}/publish', {
        path: item,
        organization: item.organizationId ?? undefined,
        replaces: version,
      })}
    />
  );
}

export function DiscardDraft({ item, version, className }: DraftProps): ReactNode {
  return (
    <CommandButton
      label="Discard draft"
      className={className}
      title={`Discard the draft of ${item.name}`}
      explanation="What is served stays as it is. The draft's text remains in the history."
      verb="Discard"
      done={`Discarded the draft of ${item.name}.`}
      destructive
      call={api.delete('/meta/{type}/{name}', {
        path: item,
        query: { state: 'draft' },
        organization: item.organizationId ?? undefined,
        replaces: version,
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
      {mayDraft && draft && <DiscardDraft item={ref} version={draft.version} />}
      {mayPublish && draft && editable && <PublishDraft item={ref} version={draft.version} />}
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
