import {
  boundTo,
  type Caller,
  type ChangeRequest,
  type ItemEdit,
  type MergedEdit,
  openConflicts,
  PACKAGE,
  type Renamed,
  type Review,
} from '@metaledger/catalog';
import { itemKey, LIMITS } from '@metaledger/model';
import { differencesOf, type Pair, pairsOf, visibleTo } from '@metaledger/requests';
import type * as Replies from './changes.replies';

export function summaryOf(request: ChangeRequest): Replies.ChangeSummary {
  const { id, about, status, authors, itemCount, opened, updatedAt, ending } = request;
  return {
    name: id.change,
    organizationId: id.changeOrganizationId,
    ...about,
    status,
    authors: [...authors],
    itemCount,
    openedBy: opened.actor,
    openedAt: opened.ts,
    updatedAt,
    endedBy: ending?.actor,
  };
}

/** A review as one caller may see it. */
export async function viewOf(
  caller: Caller,
  review: Omit<Review, 'renamed'> & { renamed: Pick<Renamed, 'edits'> },
): Promise<Replies.Change> {
  const { request, renamed, merged, findings, isRefused, missingApprovals } = review;
  const visible = visibleTo(caller, boundTo(caller));
  const shown = merged.filter(({ ref }) => visible(ref));
  const pairs = pairsOfMerge(renamed.edits, merged);
  const differences = await differencesOf(pairs.filter(({ ref }) => visible(ref)));
  const conflicts = shown.flatMap(({ ref, conflicts: own }) => own.map((conflict) => ({ item: ref, ...conflict })));
  const digest = request.digest();
  return {
    ...summaryOf(request),
    digest,
    items: differences.filter(({ type }) => type !== PACKAGE),
    packages: differences.filter(({ type }) => type === PACKAGE),
    hiddenItems: pairs.length - differences.length,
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
    needsForce: findings.some(({ rule }) => rule === 'destructive-change' || rule.startsWith('overwrites-')),
  };
}

/** The edits, and then what only the renames touch. An edit of a renamed item is shown from its live body. */
function pairsOfMerge(followers: readonly ItemEdit[], merged: readonly MergedEdit[]): Pair[] {
  const rewritten = followers.filter(({ renaming }) => renaming?.was).flatMap((change) => pairsOf(change));
  const rest = new Map(rewritten.map((pair) => [itemKey(pair.ref), pair]));
  const edited = merged.map(pairOf).map((pair) => {
    const first = rest.get(itemKey(pair.ref));
    rest.delete(itemKey(pair.ref));
    return first ? { ...first, after: pair.after, move: pair.move } : pair;
  });
  return [...edited, ...rest.values()];
}

function pairOf({ ref, live, result }: MergedEdit): Pair {
  const hasMoved = result.definition && live.packageId !== result.packageId;
  const move = hasMoved ? { from: live.packageId ?? null, to: result.packageId ?? null } : undefined;
  return { ref, before: live.definition, after: result.definition, move };
}
