import { addTo } from '@metaledger/json';
import { EXTENSION, itemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { Memo } from '../state/memo';
import { itemNames, livePartsOf, spaceOfWhole } from './identities';
import { lastStepOf, Names, stepsUntil } from './names';
import { type Rename, Renames } from './renames';

const [ofAllScopes, ofOneScope] = [new Memo<Map<string | undefined, Rename[]>>(16), new Memo<Renames>(64)];

export const hasRenamesSince = (catalog: Catalog, seq: number): boolean => (lastStepOf(catalog)?.seq ?? 0) > seq;

/** Two commits have the same period if no name has changed between them, and so have the same renames since. */
export const periodOf = (catalog: Catalog, seq: number, organizationId = ''): string =>
  `${stepsUntil(catalog, seq)} ${lastStepOf(catalog)?.count ?? 0} ${organizationId}`;

/**
 * What the names of a commit have become, in the environment and in one organization. A thing that was removed, and whose
 * name another has taken, is renamed to no name at all.
 */
export const renamesSince = (catalog: Catalog, seq: number, organizationId: string | undefined): Renames =>
  ofOneScope.get(
    catalog,
    periodOf(catalog, seq, organizationId),
    () => new Renames(seenFrom(catalog, seq, organizationId)),
  );

function seenFrom(catalog: Catalog, seq: number, organizationId: string | undefined): Rename[] {
  const byScope = ofAllScopes.get(catalog, periodOf(catalog, seq), () => renamesByScope(catalog, seq));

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

function renamesByScope(catalog: Catalog, seq: number): Map<string | undefined, Rename[]> {
  const [byScope, seen] = [new Map<string | undefined, Rename[]>(), new Set<string>()];
  for (let step = lastStepOf(catalog); step && step.seq > seq; step = step.ofCatalog) {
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
