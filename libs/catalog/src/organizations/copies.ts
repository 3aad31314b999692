import type { CopyBases } from '../caller';
import type { Definition } from '../definition';
import type { Change } from '../gate/proposal';
import { itemKey, type ItemRef, nameKey, sharedRef } from '../item-ref';
import type { JsonObject } from '../json/json';
import { mergeJson } from '../json/merge';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';

const mayBeCopy = ({ types }: Catalog, { type, organizationId }: ItemRef): boolean =>
  organizationId !== undefined && types.forStored(type).perOrganization === true;

/** The environment's stored item that an organization's item replaces. */
export const originalOf = (catalog: Catalog, ref: ItemRef): Definition | undefined =>
  mayBeCopy(catalog, ref) && !catalog.code.item(ref) ? catalog.slot(sharedRef(ref))?.active : undefined;

export function isBehind(catalog: Catalog, { ref, active, copiedFrom }: Slot): boolean {
  const original = active && originalOf(catalog, ref);
  return original !== undefined && original.hash !== copiedFrom && !original.sameAs(active);
}

/** The bases that a rebase of these copies would need from the log. */
export const basesWanted = (catalog: Catalog, slots: readonly Slot[]): string[] => [
  ...new Set(
    slots.flatMap(({ ref, active, copiedFrom }) =>
      active && mayBeCopy(catalog, ref) && copiedFrom !== originalOf(catalog, ref)?.hash ? (copiedFrom ?? []) : [],
    ),
  ),
];

/** A copy with the environment's changes merged in, and the paths at which its own value stayed. */
export function rebased(
  catalog: Catalog,
  { ref, active, packageId, copiedFrom }: Slot,
  original: Definition,
  bases: CopyBases,
): { change: Change & { definition: Definition }; kept: string[] } {
  const known = [original, originalOf(catalog, ref)].find((body) => body?.hash === copiedFrom)?.body;
  const [copy, kept] = [active ?? original, [] as string[]];
  const body = mergeJson(bases.get(copiedFrom ?? '') ?? known, copy.body, original.body, {
    settle({ path }) {
      kept.push(path);
      return 'change';
    },
  });
  const definition = copy.withBody(body as JsonObject);
  return {
    change: {
      ref,
      event: 'ItemSaved',
      definition: definition.sameAs(copy) ? copy : definition,
      packageId,
      copiedFrom: original.hash,
      isRebase: true,
    },
    kept,
  };
}

/** Notes on each change of a copy which body of the environment it started from. */
export function withBases(catalog: Catalog, changes: readonly Change[]): readonly Change[] {
  const needsOne = ({ ref, definition, copiedFrom }: Change): boolean =>
    definition !== undefined && copiedFrom === undefined && mayBeCopy(catalog, ref);
  if (!changes.some(needsOne)) return changes;
  const live = new Map(changes.filter(({ event }) => event.startsWith('Item')).map((one) => [itemKey(one.ref), one]));
  return changes.map((change) =>
    needsOne(change) ? { ...change, copiedFrom: baseOf(catalog, change, live.get(nameKey(change.ref))) } : change,
  );
}

/** `shared` is what the same command does to the environment's item. */
function baseOf(catalog: Catalog, change: Change, shared: Change | undefined): string | undefined {
  const { ref, event, definition, renaming } = change;
  const original = shared ? shared.definition : catalog.slot(sharedRef(ref))?.active;
  const slot = renaming?.source ?? catalog.slot(ref);
  const draft = event === 'DraftSaved' || event === 'ItemPublished' ? slot?.draft : undefined;
  if ((!draft && !slot?.active) || original?.sameAs(definition) || (renaming?.source && !original))
    return original?.hash;
  const { copiedFrom } = draft ?? slot ?? {};
  // A rename rewrites the original and the copy alike, so a copy that was level stays level.
  return renaming && shared?.renaming?.isAll && shared.renaming.was?.hash === copiedFrom ? original?.hash : copiedFrom;
}
