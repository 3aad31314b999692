import { type ItemRef, partsIn } from '@metaledger/model';
import { itemNames, partNames, wholeOf } from '../identity/identities';
import { type IdentitiesAssigned, identitiesAssigned } from '../identity/identity-events';
import { lastStepOf, type Names } from '../identity/names';
import type { Catalog } from '../state/catalog';
import { isLive, type ItemEdit } from './item-edit';

/**
 * The events that give some edits' items and parts their identities: those that the edits ask for, and a new one for
 * whatever takes a name that was given up. Each must be applied to the catalog before the next is asked for.
 */
export function* identityEventsOf(catalog: Catalog, edits: readonly ItemEdit[]): Generator<IdentitiesAssigned> {
  if (!lastStepOf(catalog) && !edits.some(({ identities }) => identities)) return;
  const live = edits.filter(isLive);
  const written = live.filter(({ definition }) => definition);

  for (const { ref, identities: { identity } = {} } of live)
    if (identity !== undefined) yield* assigning(itemNames(catalog, ref), ref, [[ref.name, identity]]);
  for (const { ref } of lastStepOf(catalog, 'item') ? written : [])
    yield* forNewcomers(itemNames(catalog, ref), ref, () => [ref.name]);

  const parts = written.flatMap(({ ref, definition, identities }) =>
    (definition?.type.parts ?? [])
      .filter((part) => identities?.[part] ?? lastStepOf(catalog, part))
      .map((part) => ({
        ref,
        names: partNames(catalog, wholeOf(catalog, ref, definition), part),
        asked: Object.entries(identities?.[part] ?? {}),
        all: () => [...partsIn(definition?.body, part).keys()],
      })),
  );
  for (const { ref, names, asked } of parts) yield* assigning(names, ref, asked);
  for (const { ref, names, all } of parts) yield* forNewcomers(names, ref, all);
}

function assigning(names: Names, ref: ItemRef, asked: readonly (readonly [string, string])[]): IdentitiesAssigned[] {
  const news = asked.filter(([name, identity]) => names.at(name) !== identity);
  const { space } = names;
  const isOfObject = space.part !== undefined && space.type !== ref.type;
  return news.length > 0 ? [identitiesAssigned(space, isOfObject ? names.nameOfItem() : ref.name, news)] : [];
}

const forNewcomers = (names: Names, ref: ItemRef, all: () => string[]): IdentitiesAssigned[] =>
  names.isPlain
    ? []
    : assigning(
        names,
        ref,
        all().map((name) => [name, names.of(name)]),
      );
