import { addTo, nameAt } from '@metaledger/json';
import { EXTENSION, type ItemRef } from '@metaledger/model';
import { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { topics } from '../state/topics';
import type { AccessChange } from './access-change';
import { type SetInScope, setsOf } from './grants';
import { isOnlyReworded } from './reworded';
import { PERMISSION_SET, SHARING_RULE } from './served-rules';
import { SetComparison } from './set-comparison';

export const DECIDING_TYPES = ['object', EXTENSION, PERMISSION_SET, SHARING_RULE];

export const decidesAccess = ({ type }: ItemRef): boolean => DECIDING_TYPES.includes(type);

/** How access differs between two catalogs, by meaning. `changed` has the items that differ, and without it any may. */
export function* accessChanges(before: Catalog, after: Catalog, changed?: readonly ItemRef[]): Steps<AccessChange[]> {
  const catalogs = [before, after] as const;
  const refs = changed?.filter((ref) => decidesAccess(ref) && !isOnlyReworded(catalogs, ref));
  const changes: AccessChange[] = [];
  for (const scope of new Set(refs?.map(({ organizationId }) => organizationId) ?? [undefined])) {
    const sets = new Map(
      catalogs.flatMap((one) => setsOf(one, scope)).map((set) => [`${set.name} ${set.organizationId ?? ''}`, set]),
    );
    if (sets.size === 0) continue;
    const own = refs?.filter(({ organizationId }) => organizationId === scope);
    const objects = own && (yield* objectsReached(catalogs, own));
    const byScope = new Map<string | undefined, SetInScope[]>();
    for (const set of sets.values()) addTo(byScope, set.organizationId, set);
    for (const set of sets.values()) {
      const isEdited = own?.some(({ type, name }) => type === PERMISSION_SET && name === set.name) ?? true;
      const comparison = new SetComparison(catalogs, set);
      const candidates = isEdited ? comparison.objectsNamed() : (objects ?? []);
      const others = byScope.get(set.organizationId) ?? [];
      for (const object of candidates) {
        // What an organization's set does to a shared object is the environment's doing, and is listed there.
        if (set.organizationId === scope || comparison.isDivided(object))
          changes.push(...(yield* comparison.on(object, others)));
      }
    }
  }
  // A change may edit an organization's set and the environment's objects at once.
  return [...new Map(changes.map((change) => [change.text, change])).values()];
}

/** The objects that some edits are about, and those whose formulas, masters or rules may lead to one of them. */
function* objectsReached(catalogs: readonly Catalog[], refs: readonly ItemRef[]): Steps<Set<string>> {
  const objectsOf = (ref: ItemRef): string[] =>
    catalogs.flatMap((catalog) => {
      const { body, type } = catalog.served(ref)?.base ?? {};
      if (ref.type === PERMISSION_SET)
        return [body?.rowLevelSecurity].flat().flatMap((rule) => nameAt(rule, 'object') ?? []);
      return (ref.type === 'object' ? ref.name : body && (type?.extends?.(body) ?? nameAt(body, 'object'))) ?? [];
    });
  const reached = new Set(refs.filter(({ type }) => type !== PERMISSION_SET).flatMap(objectsOf));
  for (const name of reached) {
    const holders = catalogs.flatMap((catalog) =>
      catalog.holders(topics.referringTo({ type: 'object', name }), refs[0]?.organizationId),
    );
    for (const other of holders.filter(decidesAccess).flatMap(objectsOf)) reached.add(other);
    yield;
  }
  return reached;
}
