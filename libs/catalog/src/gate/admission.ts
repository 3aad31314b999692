import { authorize, authorizeChange, type Caller, demand, type Requester } from '../caller';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import { approvalRequired } from '../rules/approval-required';
import { codeDefinedReadOnly, codePackageReadOnly } from '../rules/code-defined-read-only';
import { notPerOrganization } from '../rules/not-per-organization';
import { ownObjectMisplaced } from '../rules/own-object-misplaced';
import type { Catalog } from '../state/catalog';
import { requirePackage } from '../state/members';
import type { Package } from '../state/package';
import { type Change, isLive, type Proposal } from './proposal';

const REVIEWER: Caller = { name: 'review', roles: ['admin'] };

/** The gate's first checks: the role, whether the names can be written at all, and the approvals. */
export function admitProposal(catalog: Catalog, proposal: Proposal, requester: Requester): void {
  const { changes, packageEvents = [], purpose } = proposal;
  const { caller, dryRun, override } = purpose === 'review' ? { ...requester, caller: REVIEWER } : requester;
  if (packageEvents.length > 0) authorize(caller, 'change-packages', dryRun);
  admit(catalog, changes, { caller, dryRun });
  if (override) demand(caller, 'set-policy');
  const refusal = dryRun || override ? undefined : approvalRequired(catalog, proposal);
  if (refusal) throw refusal;
}

export function admit(catalog: Catalog, changes: readonly Change[], { caller, dryRun }: Requester): void {
  for (const change of changes) authorizeChange(caller, change.ref, isLive(change), dryRun);
  refuseAny(changes, ({ ref, event, definition, isFollowing }) => {
    if (isFollowing) return undefined;
    const slot = catalog.slot(ref);
    // Removing a stored item is a repair, even when code shadows it.
    if ((event === 'ItemDeleted' && slot?.active) || (event === 'DraftDiscarded' && slot?.draft)) return undefined;
    return codeDefinedReadOnly(catalog, ref) ?? notPerOrganization(catalog, ref) ?? ownObjectMisplaced(ref, definition);
  });
}

/** The same for a package, which must exist. */
export function admitPackage(catalog: Catalog, id: string, { caller, dryRun }: Requester): Package {
  authorize(caller, 'change-packages', dryRun);
  const refusal = codePackageReadOnly(catalog, id);
  if (refusal) throw refusal;
  return requirePackage(catalog, id);
}

/** Checks every change, and raises the first failure with the findings of all that failed in the same way. */
export function refuseAny(changes: readonly Change[], check: (change: Change) => Refusal | undefined): void {
  const refusals = changes.flatMap((change) => check(change) ?? []);
  const [first] = refusals;
  if (!first) return;
  const issues = refusals.filter(({ code }) => code === first.code).flatMap((refusal) => refusal.issues);
  const omitted = Math.max(0, issues.length - LIMITS.findings);
  throw new Refusal(first.code, first.message, issues.slice(0, LIMITS.findings), omitted);
}
