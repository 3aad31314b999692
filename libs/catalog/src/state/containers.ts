import { type ItemRef, itemRef } from '@metaledger/model';
import type { Catalog } from './catalog';
import { byPrecedence, type Served } from './served';
import { topics } from './topics';

/** The served containers that yield a name, the one that wins first. */
export function containersYielding(catalog: Catalog, ref: ItemRef): Served[] {
  if (!catalog.types.find(ref.type)?.entries) return [];
  const names = new Set(catalog.members(topics.yielding(ref)).map(({ name }) => name));
  return [...names]
    .sort()
    .flatMap((name) => catalog.served(itemRef(ref.type, name, ref.organizationId)) ?? [])
    .filter(({ definition }) => definition.entries?.has(ref.name))
    .sort(byPrecedence);
}

/** Where code defines a name, by itself or through a container. */
export function codeClaimOn(catalog: Catalog, ref: ItemRef): string | undefined {
  return catalog.code.item(ref)?.definedIn ?? containersYielding(catalog, ref)[0]?.definedIn;
}
