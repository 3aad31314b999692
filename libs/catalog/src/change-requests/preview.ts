import { compareText } from '@metaledger/json';
import { rehearse } from '../edits/facts';
import type { ItemEdit } from '../edits/item-edit';
import type { Renamed } from '../edits/proposal';
import { evolvePackages, type PackageEvent } from '../packages/package';
import type { Catalog } from '../state/catalog';
import type { Fact } from '../state/event-kind';
import type { Steps } from '../state/steps';
import type { ChangeRequest } from './change-requests';
import { isSameHolding, PACKAGE, packageEventsBetween } from './holdings';
import { followKept } from './kept-renames';
import { type MergedEdit, mergeEdit } from './merge-edit';
import { storageWith } from './reclaimed';
import { restorationStale } from './rename-stale';

/** A change request over one catalog: first its renames, and then its edits in order of type and name. */
export interface Merge {
  readonly renamed: Renamed;
  readonly merged: readonly MergedEdit[];
}

export function* mergeOf(catalog: Catalog, request: ChangeRequest): Steps<Merge> {
  const edits = [...request.edits].sort(([left], [right]) => compareText(left, right));
  let renamed = yield* followKept(catalog, request.allRenames());
  const merged: MergedEdit[] = [];
  for (const [, edit] of edits) {
    const one = mergeEdit(renamed.after, edit);
    const { definition } = one.result;
    const storage =
      edit.reclaimed && definition && storageWith(catalog, renamed.after, edit.ref, definition.body, edit.reclaimed);
    if (edit.reclaimed && definition && !storage) renamed = { ...renamed, refusal: restorationStale(edit.ref) };
    merged.push(storage ? { ...one, storage } : one);
    yield;
  }
  return { renamed, merged };
}

/** What merged edits ask of the catalog. */
export function editsOf(merged: readonly MergedEdit[]): { edits: ItemEdit[]; facts: Fact<PackageEvent>[] } {
  const edits: ItemEdit[] = [];
  const events: PackageEvent[] = [];
  for (const { ref, command, live, result, storage } of merged) {
    if (isSameHolding(live, result) && !storage) continue;
    if (ref.type === PACKAGE) events.push(...packageEventsBetween(ref.name, live, result));
    else if (result.definition)
      edits.push({
        ref,
        event: 'ItemSaved',
        ...result,
        cause: { kind: 'written', move: true },
        assigned: storage && { ref, storage },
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
export function* previewOf(request: ChangeRequest, { renamed, merged }: Merge): Steps<Catalog> {
  const { edits, facts } = editsOf(merged);
  const preview = yield* rehearse(renamed.after, edits);
  for (const fact of facts) evolvePackages(preview, fact, { ts: request.updatedAt });
  return preview;
}
