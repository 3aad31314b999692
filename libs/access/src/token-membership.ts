import { Catalog, itemNames, PERMISSION_SET, renamesSince } from '@metaledger/catalog';
import { own } from '@metaledger/json';
import { HistoryIndex } from '@metaledger/ledger';
import { itemKey, itemRef, type ItemRef, type Membership } from '@metaledger/model';

type SetOwner = 'environment' | 'organization';

/** What the names on a member's token meant when it was issued. */
export interface Naming {
  /** The commit in whose names its sets and positions are written. */
  namedAt?: number;
  /** Whose each set was. One that did not exist yet is not listed. */
  setOwners?: Readonly<Record<string, SetOwner>>;
}

type Named = Membership & Naming & { organizationId?: string };

export function namingOf(catalog: Catalog, namedAt: number, { permissionSets = [], organizationId }: Named): Naming {
  const owners = permissionSets.flatMap((name): [string, SetOwner][] => {
    if (catalog.served(itemRef(PERMISSION_SET, name))) return [[name, 'environment']];
    return catalog.served(itemRef(PERMISSION_SET, name, organizationId)) ? [[name, 'organization']] : [];
  });
  return { namedAt, setOwners: Object.fromEntries(owners) };
}

/**
 * A token's sets and positions in the names of a catalog, which is the live one unless `seq` is given. Each is the one
 * that had its name when the token was issued: it is followed through renames, and no newcomer stands in for it.
 */
export function membershipAt(catalog: Catalog, { trails }: HistoryIndex, token: Named, seq = Infinity): Membership {
  const { organizationId, namedAt, permissionSets = [], positions = [], attributes = {} } = token;
  if (namedAt === undefined) return {};
  const renames = renamesSince(catalog, namedAt, organizationId);
  const present = (type: string, name: string): string => renames.nameOf(itemRef(type, name, organizationId)) ?? name;
  const wasReplaced = (ref: ItemRef): boolean => {
    const names = itemNames(catalog, ref);
    const identity = names.of(ref.name);
    return names
      .namesOf(identity)
      .some((name) =>
        trails
          .get(itemKey({ ...ref, name }))
          ?.replacements?.some(
            ({ deletedAt, madeAt }) => deletedAt > namedAt && madeAt <= seq && names.at(name, madeAt) === identity,
          ),
      );
  };
  const isSameSet = (given: string, name: string): boolean => {
    const [shared, ours] = [
      catalog.served(itemRef(PERMISSION_SET, name)),
      catalog.slot(itemRef(PERMISSION_SET, name, organizationId)),
    ];
    const owner = own(token.setOwners, given);
    if (!shared && !ours?.active) return true;
    if (shared && owner !== 'organization') return shared.origin === 'code' || !wasReplaced(shared.ref);
    // An organization's copy outlives its original.
    return (
      ours?.active !== undefined && (owner !== 'environment' || ours.copiedFrom !== undefined) && !wasReplaced(ours.ref)
    );
  };
  return {
    permissionSets: permissionSets.flatMap((given) => {
      const name = present(PERMISSION_SET, given);
      return name !== '' && isSameSet(given, name) ? name : [];
    }),
    positions: positions.flatMap((given) => present('position', given) || []),
    attributes,
  };
}
