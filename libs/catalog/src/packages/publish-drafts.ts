import { Refusal } from '@metaledger/model';
import { authorize, type Requester } from '../access/caller';
import type { Gives, Proposal } from '../edits/proposal';
import { draftStale } from '../items/draft-stale';
import { publishing } from '../items/publish';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { draftsChanged, planOfDrafts } from './drafts-changed';
import { draftsOfScope } from './members';

export interface PublishDrafts {
  kind: 'publishDrafts';
  packageId: string;
  organizationId?: string;
  expect?: string;
}

export function* proposePublishDrafts(
  catalog: Catalog,
  command: PublishDrafts,
  { caller, dryRun, force }: Requester,
): Steps<Proposal & Gives<{ plan: string }>> {
  authorize(caller, 'publish', dryRun);
  const drafts = draftsOfScope(catalog, command.packageId, command.organizationId);
  const stale = force ? [] : drafts.flatMap((slot) => draftStale(catalog, slot) ?? []);
  const findings = stale.flatMap(({ issues }) => issues);
  const conflict = stale[0] && new Refusal(stale[0].code, stale[0].message, findings);
  const plan = planOfDrafts(drafts);
  return { ...(yield* publishing(catalog, drafts, draftsChanged(plan, command.expect) ?? conflict)), result: { plan } };
}
