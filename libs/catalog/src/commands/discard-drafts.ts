import { authorize, type Requester } from '../caller';
import type { Proposal } from '../gate/proposal';
import { draftsChanged, planOfDrafts } from '../rules/drafts-changed';
import type { Catalog } from '../state/catalog';
import { draftsOfScope } from '../state/members';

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
): Proposal {
  const { packageId, organizationId } = command;
  authorize(caller, 'draft', dryRun);
  const drafts = draftsOfScope(catalog, packageId, organizationId);
  const plan = planOfDrafts(drafts);
  return {
    changes: drafts.map(({ ref }) => ({ ref, event: 'DraftDiscarded', packageId })),
    plan,
    conflict: draftsChanged(plan, command.expect),
    losses: 'ignore',
  };
}
