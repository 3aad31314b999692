import type { ChangeId } from '../events/change-events';
import type { ItemEvent, PackageEvent } from '../events/events';
import { factOf } from '../gate/facts';
import type { Change } from '../gate/proposal';
import { isChangeName } from '../input/names';
import { quote } from '../item-ref';
import { compareText } from '../json/json';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import type { ChangeRequest } from '../state/change-request';
import { evolvePackage } from '../state/package';
import { evolveSlot } from '../state/slot';
import type { Steps } from '../steps';
import { isSameHolding, PACKAGE, packageEventsBetween } from './holdings';
import { type MergedEdit, mergeEdit } from './merge-edit';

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

/** In order of type and name. */
export function* mergeEdits(catalog: Catalog, { edits }: ChangeRequest): Steps<MergedEdit[]> {
  const merged: MergedEdit[] = [];
  for (const [, edit] of [...edits].sort(([left], [right]) => compareText(left, right))) {
    merged.push(mergeEdit(catalog, edit));
    yield;
  }
  return merged;
}

/** What merged edits ask of the catalog. */
export function changesOf(merged: readonly MergedEdit[]): { changes: Change[]; packageEvents: PackageEvent[] } {
  const [changes, packageEvents] = [[] as Change[], [] as PackageEvent[]];
  for (const { ref, command, live, result } of merged) {
    if (isSameHolding(live, result)) continue;
    if (ref.type === PACKAGE) packageEvents.push(...packageEventsBetween(ref.name, live, result));
    else if (result.definition) changes.push({ ref, event: 'ItemSaved', ...result, move: true });
    else changes.push({ ref, event: 'ItemDeleted', packageId: live.packageId, isAskedFor: command !== 'apply' });
  }
  return { changes, packageEvents };
}

/** The catalog as it would be after the merge. It is a fork, so it costs only what the change request touches. */
export function* previewOf(catalog: Catalog, request: ChangeRequest): Steps<Catalog> {
  const { changes, packageEvents } = changesOf(yield* mergeEdits(catalog, request));
  const preview = catalog.fork();
  for (const event of packageEvents)
    preview.putPackage(
      event.packageId,
      evolvePackage(preview.storedPackage(event.packageId), event, request.updatedAt),
    );
  for (const change of changes) {
    const slot = preview.slot(change.ref) ?? { ref: change.ref, version: 0, activeVersion: 0 };
    preview.put(evolveSlot(slot, factOf(slot, change).event as ItemEvent, change.definition, request.opened));
    yield;
  }
  return preview;
}
