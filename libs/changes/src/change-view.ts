import { LIMITS, openConflicts, PACKAGE } from '@metaledger/catalog';
import type { Caller, ChangeRequest, MergedEdit, Review } from '@metaledger/catalog';
import { differencesOf, type Pair, visibleTo } from '@metaledger/common';
import type * as Replies from './changes.replies';

export function summaryOf(request: ChangeRequest): Replies.ChangeSummary {
  const { id, about, status, authors, edits, opened, updatedAt, ending } = request;
  return {
    name: id.change,
    organizationId: id.changeOrganizationId,
    ...about,
    status,
    authors: [...authors],
    itemCount: ending?.itemCount ?? edits.size,
    openedBy: opened.actor,
    openedAt: opened.ts,
    updatedAt,
    endedBy: ending?.actor,
  };
}

/** A review as one caller may see it. */
export async function viewOf(caller: Caller, review: Review): Promise<Replies.Change> {
  const { request, merged, findings, isRefused, missingApprovals } = review;
  const visible = visibleTo(caller, caller.organizationId);
  const shown = merged.filter(({ ref }) => visible(ref));
  const differences = await differencesOf(shown.map(pairOf));
  const conflicts = shown.flatMap(({ ref, conflicts: own }) => own.map((conflict) => ({ item: ref, ...conflict })));
  const digest = request.digest();
  return {
    ...summaryOf(request),
    digest,
    items: differences.filter(({ type }) => type !== PACKAGE),
    packages: differences.filter(({ type }) => type === PACKAGE),
    hiddenItems: merged.length - shown.length,
    conflicts: structuredClone(conflicts.filter(({ take }) => !take).slice(0, LIMITS.findings)),
    resolutions: structuredClone(conflicts.flatMap(({ take, ...rest }) => (take ? { ...rest, take } : []))),
    findings: findings.filter(({ item }) => visible(item)),
    approvals: request.approvals.map(({ digest: approved, ...remark }) => ({
      ...remark,
      current: approved === digest,
    })),
    missingApprovals,
    comments: structuredClone([...request.comments]),
    mergeable: !isRefused && missingApprovals === 0 && merged.every((edit) => openConflicts(edit).length === 0),
    needsForce: findings.some(({ rule }) => rule === 'destructive-change'),
  };
}

function pairOf({ ref, live, result }: MergedEdit): Pair {
  const hasMoved = result.definition && live.packageId !== result.packageId;
  const move = hasMoved ? { from: live.packageId ?? null, to: result.packageId ?? null } : undefined;
  return { ref, before: live.definition, after: result.definition, move };
}
