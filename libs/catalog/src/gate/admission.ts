import { authorize, authorizeChange, type Requester } from '../caller';
import { LIMITS } from '../limits';
import { Refusal } from '../refusal';
import { codeDefinedReadOnly, codePackageReadOnly } from '../rules/code-defined-read-only';
import { codeOnly } from '../rules/code-only';
import { notPerOrganization } from '../rules/not-per-organization';
import type { Catalog } from '../state/catalog';
import { requirePackage } from '../state/members';
import type { Package } from '../state/package';
import { type Change, isLive } from './proposal';

/** The gate's first checks: the role, and whether the name can be written at all. */
export function admit(catalog: Catalog, changes: readonly Change[], { caller, dryRun }: Requester): void {
  for (const change of changes) authorizeChange(caller, change.ref, isLive(change), dryRun);
  refuseAny(changes, ({ ref, event }) => {
    const slot = catalog.slot(ref);
    // Removing a stored item is a repair, even when code shadows it.
    if ((event === 'ItemDeleted' && slot?.active) || (event === 'DraftDiscarded' && slot?.draft)) return undefined;
    return codeOnly(catalog, ref) ?? codeDefinedReadOnly(catalog, ref) ?? notPerOrganization(catalog, ref);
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
