import type { Requester } from '../caller';
import { admitEdit } from '../changes/authorization';
import { followKept } from '../changes/kept-renames';
import { mergeEdit } from '../changes/merge-edit';
import { noteOf, recording } from '../changes/notes';
import { requireOpen } from '../changes/preview';
import type { ChangeId } from '../events/change-events';
import type { Proposal } from '../gate/proposal';
import { describeItem, type ItemRef, quote } from '../item-ref';
import { sameJson } from '../json/json';
import type { Side } from '../json/merge';
import { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';
import type { Resolution } from '../state/change-request';
import type { Steps } from '../steps';

export interface ResolveConflict {
  kind: 'resolveConflict';
  id: ChangeId;
  ref: ItemRef;
  path: string;
  take: Side;
  /** The live value that the caller decided against, or null for none. */
  seen?: unknown;
}

export function* proposeResolveConflict(
  catalog: Catalog,
  command: ResolveConflict,
  { caller }: Requester,
): Steps<Proposal> {
  const { id, ref, path, take, seen } = command;
  const edit = admitEdit(catalog, id, ref, caller);
  const { after } = yield* followKept(catalog, requireOpen(catalog, id).allRenames());
  const { conflicts } = mergeEdit(after, edit);
  const conflict = conflicts.find((one) => one.path === path);
  if (!conflict) throw new Refusal('RESOURCE_NOT_FOUND', `The ${describeItem(ref)} has no conflict at ${quote(path)}.`);
  if (seen !== undefined && !sameJson(seen, conflict.live ?? null)) {
    const message = `The live value of the ${describeItem(ref)} at ${quote(path)} has changed. Look at the conflict again.`;
    throw new Refusal('METADATA_CONFLICT', message);
  }
  if (conflict.take === take) return recording();
  const definition = noteOf(catalog, {
    path,
    take,
    live: conflict.live,
    isOrder: conflict.isOrder,
  } satisfies Resolution);
  return recording({ event: { event: 'ChangeResolved', ...id, ...ref, hash: definition.hash }, definition });
}
