import { LRUCache } from 'lru-cache';
import { addTo } from '@metaledger/json';
import { EXTENSION, itemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { itemNames, livePartsOf, spaceOfWhole } from './identities';
import { lastStepOf, Names, type Step } from './names';
import { type Rename, Renames } from './renames';

const known = new WeakMap<Step, LRUCache<number, Map<string | undefined, Rename[]>>>();

export const hasRenamesSince = (catalog: Catalog, seq: number): boolean => (lastStepOf(catalog)?.seq ?? 0) > seq;

/**
 * What the names of a commit have become, in the environment and in one organization. A thing that was removed, and whose
 * name another has taken, is renamed to no name at all.
 */
export function renamesSince(catalog: Catalog, seq: number, organizationId: string | undefined): Rename[] {
  const last = lastStepOf(catalog);
  if (!last || last.seq <= seq) return [];
  const bySeq = known.get(last) ?? new LRUCache({ max: 16 });
  const byScope = bySeq.get(seq) ?? renamesByScope(catalog, last, seq);
  known.set(last, bySeq.set(seq, byScope));

  const all = byScope.get(undefined) ?? [];
  if (organizationId === undefined) return all;
  // The environment may have borrowed a name that the organization has had all along.
  const shared = all.filter((one) => one.to !== '' || !isOwnIn(catalog, organizationId, one, seq));
  const own = byScope.get(organizationId);
  if (!own) return shared;
  // An organization's copy may take a name that stood only for the environment's item.
  const inEnvironment = new Renames(shared);
  return [
    ...shared,
    ...own.filter((one) => one.to !== '' || inEnvironment.find(one, one.part, one.from) === undefined),
  ];
}

function renamesByScope(catalog: Catalog, last: Step, seq: number): Map<string | undefined, Rename[]> {
  const [byScope, seen] = [new Map<string | undefined, Rename[]>(), new Set<string>()];
  for (let step: Step | undefined = last; step && step.seq > seq; step = step.ofCatalog) {
    const { space, name: from } = step;
    const names = new Names(catalog, space);
    if (seen.has(names.key + from)) continue;
    seen.add(names.key + from);
    const to = presentOf(names, from, seq);
    if (to === from) continue;
    const { organizationId, part, of } = space;
    const items = new Names(catalog, part ? spaceOfWhole(space) : space);
    const name = of === undefined ? from : items.lastNameOf(of, seq);
    // The parts of an item that had lost its name by then are not those of the one that had it.
    if (of !== undefined && items.at(name, seq) !== of) continue;
    addTo(byScope, organizationId, {
      ...itemRef(items.space.type, name, organizationId),
      ...(part && { part }),
      from,
      to,
    });
  }
  return byScope;
}

/** A name that was free meant a newcomer, as it still does unless an older thing has moved in. */
function presentOf(names: Names, name: string, seq: number): string {
  const [then, now] = [names.at(name, seq), names.at(name)];
  if (then !== undefined) return names.nameOf(then) ?? '';
  return now === undefined || names.namesOf(now).length === 1 ? name : '';
}

function isOwnIn(catalog: Catalog, organizationId: string, { type, name, part, from }: Rename, seq: number): boolean {
  if (type !== 'object') return false;
  if (!part) return catalog.slot(itemRef(type, name, organizationId))?.active !== undefined;
  const of = itemNames(catalog, { type }).at(name, seq) ?? name;
  return livePartsOf(catalog, { type: EXTENSION, organizationId, of }, part).has(from);
}
