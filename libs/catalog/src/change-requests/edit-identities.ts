import { own } from '@metaledger/json';
import { type Definition, type Identities, type ItemRef, type PartKind, partsIn } from '@metaledger/model';
import { identityOfItem, partNames, wholeOf } from '../identity/identities';
import { exactly } from '../identity/match';
import { type Matched, matchItems } from '../identity/match-items';
import type { Names } from '../identity/names';
import type { Rename } from '../identity/renames';
import type { Catalog } from '../state/catalog';

/** The identities that an item and its parts have in `after`, and would not get in `live`. */
export function identitiesBeyond(live: Catalog, after: Catalog, ref: ItemRef): Identities | undefined {
  const definition = after.slot(ref)?.active;
  if (!definition) return undefined;
  const identity = identityOfItem(after, ref);
  let identities: Identities | undefined = identity === identityOfItem(live, ref) ? undefined : { identity };
  for (const part of definition.type.parts ?? []) {
    const [was, is] = [live, after].map((catalog) => partNames(catalog, wholeOf(after, ref, definition), part)) as [
      Names,
      Names,
    ];
    const differing = [...partsIn(definition.body, part).keys()].filter((name) => was.of(name) !== is.of(name));
    if (differing.length > 0)
      identities = { ...identities, [part]: Object.fromEntries(differing.map((name) => [name, is.of(name)])) };
  }
  return identities;
}

/**
 * What it takes at the merge for an edit to get those: what must give way. Nothing if one of them is in use under
 * another name by then.
 */
export function replacedFor(
  live: Catalog,
  ref: ItemRef,
  definition: Definition,
  identities: Identities,
): Rename[] | undefined {
  const stated = (part: PartKind): Record<string, string> =>
    Object.fromEntries(Object.entries(identities[part] ?? {}).map(([name, identity]) => [name, exactly(identity)]));
  const wanted = {
    identity: exactly(identities.identity ?? identityOfItem(live, ref)),
    field: stated('field'),
    measure: stated('measure'),
    dimension: stated('dimension'),
  };
  const matched = matchItems(live, [{ ref, definition, identities: wanted }], 'runtime');

  const asked = matched.filter(
    ({ names: { space }, name }) =>
      (space.part ? own(identities[space.part], name) : identities.identity) !== undefined,
  );
  const isMet = ({ names: { space }, name, identity, found }: Matched): boolean =>
    identity === (space.part ? own(identities[space.part], name) : identities.identity) &&
    (found?.name ?? name) === name;
  if (!asked.every(isMet)) return undefined;
  return asked.flatMap(({ names: { space }, name, found, holder }) =>
    holder && !found ? { ...holder.holder, ...(space.part && { part: space.part }), from: name, to: '' } : [],
  );
}
