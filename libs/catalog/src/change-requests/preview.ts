import { compareText } from '@metaledger/json';
import { rehearse } from '../edits/facts';
import type { ItemEdit } from '../edits/item-edit';
import { type Rename, Renames } from '../identity/renames';
import { evolvePackages, type PackageEvent } from '../packages/package';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import { type CaughtUp, caughtUp } from './catch-up';
import type { ChangeRequest } from './change-requests';
import { replacedFor } from './edit-identities';
import { isSameHolding, PACKAGE, packageEventsBetween } from './holdings';
import { type MergedEdit, mergeEdit } from './merge-edit';
import { restorationStale } from './rename-stale';

/** A change request over one catalog: first its renames, and then its edits in order of type and name. */
export interface Merge extends CaughtUp {
  readonly merged: readonly MergedEdit[];
}

export function* mergeOf(catalog: Catalog, stored: ChangeRequest): Steps<Merge> {
  const present = yield* caughtUp(catalog, stored);
  const { request, stale } = present;
  const edits = [...request.edits]
    .filter(([key]) => !stale.has(key))
    .sort(([left], [right]) => compareText(left, right));
  let { renamed } = present;
  let [refusal] = stale.values();
  const [merged, replaced] = [[] as MergedEdit[], [] as Rename[]];
  for (const [, edit] of edits) {
    const one = mergeEdit(renamed.after, edit);
    const [{ definition }, { ref, identities }] = [one.result, edit];
    const givingWay = identities && definition && replacedFor(renamed.after, ref, definition, identities);
    if (identities && definition && !givingWay) refusal ??= restorationStale(ref);
    replaced.push(...(givingWay ?? []));
    merged.push(givingWay ? { ...one, identities } : one);
    yield;
  }
  if (replaced.length > 0) renamed = { ...renamed, replaced: new Renames([...renamed.replaced.all, ...replaced]) };
  return { ...present, renamed: refusal ? { ...renamed, refusal } : renamed, merged };
}

/** What merged edits ask of the catalog. */
export function editsOf(merged: readonly MergedEdit[]): { edits: ItemEdit[]; facts: Fact<PackageEvent>[] } {
  const edits: ItemEdit[] = [];
  const events: PackageEvent[] = [];
  for (const { ref, command, live, result, identities, copiedFrom } of merged) {
    if (isSameHolding(live, result) && !identities) continue;
    if (ref.type === PACKAGE) events.push(...packageEventsBetween(ref.name, live, result));
    else if (result.definition)
      edits.push({
        ref,
        event: 'ItemSaved',
        ...result,
        cause: { kind: 'written', move: true },
        identities,
        copiedFrom: live.definition ? undefined : copiedFrom,
      });
    else
      edits.push({
        ref,
        event: 'ItemDeleted',
        packageId: live.packageId,
        cause: { kind: command === 'apply' ? 'written' : 'deleted' },
      });
  }
  return { edits, facts: events.map((event) => ({ event })) };
}

/** The catalog as it would be after the merge. It is a fork, so it costs only what the change request touches. */
export function* previewOf(
  request: ChangeRequest,
  { renamed, merged }: Pick<Merge, 'renamed' | 'merged'>,
): Steps<Catalog> {
  const { edits, facts } = editsOf(merged);
  const preview = yield* rehearse(renamed.after, edits);
  for (const fact of facts) evolvePackages(preview, fact, { ts: request.updatedAt });
  return preview;
}
