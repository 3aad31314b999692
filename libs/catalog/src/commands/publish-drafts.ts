import { authorize, type Requester } from '../caller';
import type { Proposal } from '../gate/proposal';
import { Refusal } from '../refusal';
import { draftStale } from '../rules/draft-stale';
import { draftsChanged, planOfDrafts } from '../rules/drafts-changed';
import type { Catalog } from '../state/catalog';
import { draftsOfScope } from '../state/members';
import type { Steps } from '../steps';
import { publishing } from './publish';

export interface PublishDrafts {
  kind: 'publishDrafts';
  packageId: string;
  organizationId?: string;
  expect?: string;
}

export function proposePublishDrafts(
  catalog: Catalog,
  command: PublishDrafts,
  { caller, dryRun, force }: Requester,
): Steps<Proposal> {
  authorize(caller, 'publish', dryRun);
  const drafts = draftsOfScope(catalog, command.packageId, command.organizationId);
  const stale = force ? [] : drafts.flatMap((slot) => draftStale(catalog, slot) ?? []);
  const findings = stale.flatMap(({ issues }) => issues);
  const conflict = stale[0] && new Refusal(stale[0].code, stale[0].message, findings);
  const plan = planOfDrafts(drafts);
  return publishing(catalog, drafts, { plan, conflict: draftsChanged(plan, command.expect) ?? conflict });
}
