import { authorize, type Requester } from '../access/caller';
import type { Gives, Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import { draftsChanged, planOfDrafts } from './drafts-changed';
import { draftsOfScope } from './members';

export interface DiscardDrafts {
  kind: 'discardDrafts';
  packageId: string;
  organizationId?: string;
  expect?: string;
}

export function proposeDiscardDrafts(
  catalog: Catalog,
  command: DiscardDrafts,
  { caller, dryRun }: Requester,
): Proposal & Gives<{ plan: string }> {
  const { packageId, organizationId } = command;
  authorize(caller, 'draft', dryRun);
  const drafts = draftsOfScope(catalog, packageId, organizationId);
  const plan = planOfDrafts(drafts);
  return {
    edits: drafts.map(({ ref }) => ({ ref, event: 'DraftDiscarded', packageId, cause: { kind: 'deleted' } })),
    conflict: draftsChanged(plan, command.expect),
    result: { plan },
  };
}
