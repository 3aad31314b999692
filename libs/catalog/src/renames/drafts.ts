import { hasPart, itemKey, LIMITS, type PartRename } from '@metaledger/model';
import { isOnlyRenamed, type ItemEdit } from '../edits/item-edit';
import type { Renamed } from '../edits/proposal';
import { ownViewpoint } from '../findings/viewpoint';
import { blockedAmong } from '../identity/moves';
import type { Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { draftSlots } from '../state/drafts';
import { draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { declaresRenames } from './declared';
import { inPresentNames } from './earlier-names';
import { inNewNames } from './new-names';
import { oldNameIn, reachOf } from './not-rewritten';
import { followedBy } from './shadowed';

/**
 * The edits that carry drafts along with some renames: to their items' new names, and with the new names in their bodies.
 * A draft that cannot be carried stays in its names, and must be brought up to date before it is published.
 */
export function* draftsFollowing(
  catalog: Catalog,
  { renames, replaced }: Renamed,
  edits: readonly ItemEdit[],
): Steps<ItemEdit[]> {
  const reaches = reachOf(renames);
  const own = new Set(
    edits.filter(({ event }) => event === 'ItemPublished' || !event.startsWith('Item')).map(({ ref }) => itemKey(ref)),
  );
  const rewritten = new Map(edits.filter(isOnlyRenamed).map((edit) => [itemKey(edit.ref), edit]));
  const carried = new Map<string, { from: Slot; edit: ItemEdit }>();
  for (const slot of draftSlots(catalog)) {
    const edit =
      reaches(slot.ref.organizationId) && !own.has(itemKey(slot.ref))
        ? carrying(catalog, slot, renames, replaced, rewritten)
        : undefined;
    if (edit && !own.has(itemKey(edit.ref))) carried.set(itemKey(slot.ref), { from: slot, edit });
    yield;
  }
  const moves = [...carried].map(([from, { edit }]) => ({ from, to: itemKey(edit.ref), edit }));
  for (const { from } of blockedAmong(moves, ({ edit }) => catalog.slot(edit.ref)?.draft !== undefined))
    carried.delete(from);

  const arriving = new Set([...carried.values()].map(({ edit }) => itemKey(edit.ref)));
  const leaving = [...carried.values()].filter(({ from }) => !arriving.has(itemKey(from.ref)));
  return [
    ...leaving.map(({ from }): ItemEdit => ({
      ref: from.ref,
      event: 'DraftDiscarded',
      packageId: draftPackageOf(from),
      cause: { kind: 'renamed' },
    })),
    ...[...carried.values()].map(({ edit }) => edit),
  ];
}

function carrying(
  catalog: Catalog,
  slot: Slot,
  all: Renames,
  replaced: Renames,
  rewritten: ReadonlyMap<string, ItemEdit>,
): ItemEdit | undefined {
  const { ref, draft } = slot;
  const renames = followedBy(catalog, all, ref);
  if (!draft || !renames || declaresRenames(draft.definition)) return undefined;
  const view = ownViewpoint(catalog, ref.organizationId);
  const { definition, parts } = inNewNames(view, renames, ref, draft.definition);
  const target = { ...ref, name: renames.nameOf(ref) ?? ref.name };
  const live = rewritten.get(itemKey(target));
  const isLevel = live?.renaming?.was !== undefined && live.renaming.was.hash === draft.baseHash;
  if (definition.hash === draft.definition.hash && parts.length === 0 && !isLevel) return undefined;

  const isBehind = inPresentNames(catalog, ref, draft.definition, draft.seq).definition !== draft.definition;
  const isTaken = ({ part, to }: PartRename): boolean =>
    hasPart(draft.definition.body, part, to) && !parts.some((other) => other.part === part && other.from === to);
  if (isBehind || parts.some(isTaken) || oldNameIn(catalog, replaced, ref, draft.definition) !== undefined)
    return undefined;
  if (Buffer.byteLength(definition.text) > LIMITS.itemBytes) return undefined;
  const cause = { kind: 'renamed', baseHash: isLevel ? live.definition?.hash : draft.baseHash } as const;
  return {
    ref: target,
    event: 'DraftSaved',
    definition,
    packageId: draftPackageOf(slot),
    copiedFrom: draft.copiedFrom,
    draftedBy: draft.actor,
    cause,
  };
}
