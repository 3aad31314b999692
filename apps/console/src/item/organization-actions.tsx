import type { ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Finding } from '../api/replies';
import { objectIn } from '../format';
import { hrefToItem } from '../state/route';
import { useScope } from '../state/scope';
import { CommandButton } from '../ui/command';
import { RenameButton } from './rename';
import { isInherited, type ItemState } from '../state/use-item';

/** What lets an organization add to the environment's items, and keep up with them. */
export function OrganizationActions({ state, findings }: { state: ItemState; findings: Finding[] }): ReactNode {
  const { organization, change, mayNow } = useScope();
  const { ref, active, mayPublish } = state;
  if (organization === undefined || !active) return null;
  const has = (wanted: string): boolean => findings.some(({ rule }) => rule === wanted);
  const extended = extensibleObjectOf(state);
  return (
    <>
      {mayPublish && change === undefined && has('copy-behind') && (
        <CommandButton
          label="Rebase"
          title={`Rebase ${ref.name}`}
          explanation={`What the environment has changed since is merged into this copy. Where both have changed a value, that of ${organization} stays.`}
          verb="Rebase"
          done={`Rebased ${ref.name}.`}
          call={api.post('/meta/{type}/{name}/rebase', { path: ref, organization, replaces: active.version })}
        />
      )}
      {ref.type === 'object' && has('organization-shadowed') && mayNow(change === undefined ? 'publish' : 'draft') && (
        <RenameButton label="Rename the shadowed object" item={{ ...ref, organizationId: organization }} />
      )}
      {extended !== undefined && mayNow('draft') && (
        <a className="button" href={hrefToItem({ type: 'object_extension', name: extended }, 'edit')}>
          Add fields for {organization}
        </a>
      )}
    </>
  );
}

/** The environment's object that is in view, or that the environment's extension in view adds to. */
function extensibleObjectOf(state: ItemState): string | undefined {
  const { ref, active } = state;
  // The records of a shared object are everyone's, so no organization can give it fields.
  if (ref.type === 'object')
    return ref.organizationId === undefined && objectIn(active?.item.tenancy).enabled !== false ? ref.name : undefined;
  return ref.type === 'object_extension' && isInherited(state) ? String(active?.item.extend) : undefined;
}
