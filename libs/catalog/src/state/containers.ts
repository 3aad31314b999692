import { type ItemRef, itemRef } from '../item-ref';
import type { Catalog, Served } from './catalog';
import { topics } from './topics';

const rank = ({ origin, ref }: Served): number => (origin === 'code' ? 0 : ref.organizationId === undefined ? 2 : 1);

/** The served containers that yield a name, the one that wins first. */
export function containersYielding(catalog: Catalog, ref: ItemRef): Served[] {
  if (!catalog.types.find(ref.type)?.entries) return [];
  const names = new Set(catalog.members(topics.yielding(ref)).map(({ name }) => name));
  return [...names]
    .sort()
    .flatMap((name) => catalog.served(itemRef(ref.type, name, ref.organizationId)) ?? [])
    .filter(({ definition }) => definition.entries?.has(ref.name))
    .sort((left, right) => rank(left) - rank(right));
}

/** Where code defines a name, by itself or through a container. */
export function codeClaimOn(catalog: Catalog, ref: ItemRef): string | undefined {
  return catalog.code.item(ref)?.definedIn ?? containersYielding(catalog, ref)[0]?.definedIn;
}
