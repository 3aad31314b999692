import type { ChangeId } from '../events/change-events';
import type { PackageEvent } from '../events/events';
import { rehearse } from '../gate/facts';
import type { Change, Renamed } from '../gate/proposal';
import { isChangeName } from '../input/names';
import { quote } from '../item-ref';
import { compareText } from '../json/json';
import { Refusal } from '../refusal';
import { restorationStale } from '../rules/rename-stale';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';
import { evolvePackage } from '../state/package';
import type { Steps } from '../steps';
import { isSameHolding, PACKAGE, packageEventsBetween } from './holdings';
import { followKept } from './kept-renames';
import { type MergedEdit, mergeEdit } from './merge-edit';
import { storageWith } from './reclaimed';

export function requireChangeRequest(catalog: Catalog, id: ChangeId): ChangeRequest {
  const request = isChangeName(id.change) ? catalog.changeRequest(id) : undefined;
  if (!request) throw new Refusal('RESOURCE_NOT_FOUND', `There is no change ${quote(id.change)}.`);
  return request;
}

export function requireOpen(catalog: Catalog, id: ChangeId): ChangeRequest {
  const request = requireChangeRequest(catalog, id);
  if (request.status !== 'open')
    throw new Refusal('RESOURCE_CONFLICT', `The change ${quote(id.change)} is ${request.status} already.`);
  return request;
}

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
export function changesOf(merged: readonly MergedEdit[]): { changes: Change[]; packageEvents: PackageEvent[] } {
  const [changes, packageEvents] = [[] as Change[], [] as PackageEvent[]];
  for (const { ref, command, live, result, storage } of merged) {
    if (isSameHolding(live, result) && !storage) continue;
    if (ref.type === PACKAGE) packageEvents.push(...packageEventsBetween(ref.name, live, result));
    else if (result.definition) changes.push({ ref, event: 'ItemSaved', ...result, move: true, storage });
    else changes.push({ ref, event: 'ItemDeleted', packageId: live.packageId, isAskedFor: command !== 'apply' });
  }
  return { changes, packageEvents };
}

/** The catalog as it would be after the merge. It is a fork, so it costs only what the change request touches. */
export function* previewOf(request: ChangeRequest, { renamed, merged }: Merge): Steps<Catalog> {
  const { changes, packageEvents } = changesOf(merged);
  const preview = yield* rehearse(renamed.after, changes);
  for (const event of packageEvents)
    preview.putPackage(
      event.packageId,
      evolvePackage(preview.storedPackage(event.packageId), event, request.updatedAt),
    );
  return preview;
}
