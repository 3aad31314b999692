import { Catalog, itemNames, PERMISSION_SET, renamesSince, setInForce } from '@metaledger/catalog';
import { HistoryIndex } from '@metaledger/ledger';
import { itemKey, itemRef, type Membership } from '@metaledger/model';

/**
 * A token's sets and positions in the names of a catalog, which is the live one unless `seq` is given. Each is the one
 * that had its name when the token was issued: it is followed through renames, and no newcomer stands in for it.
 */
export function membershipAt(
  catalog: Catalog,
  { trails }: HistoryIndex,
  token: Membership & { organizationId?: string; namedAt?: number },
  seq = Infinity,
): Membership {
  const { organizationId, namedAt } = token;
  if (namedAt === undefined) return {};
  const renames = renamesSince(catalog, namedAt, organizationId);
  const present = (type: string, names: readonly string[] = []): string[] =>
    names.map((name) => renames.nameOf(itemRef(type, name, organizationId)) ?? name).filter(Boolean);
  const wasReplaced = (name: string): boolean => {
    const served = setInForce(catalog, name, undefined) ?? setInForce(catalog, name, organizationId);
    if (served?.origin !== 'runtime') return false;
    const names = itemNames(catalog, served.ref);
    const identity = names.of(name);
    return names
      .namesOf(identity)
      .some((then) =>
        trails
          .get(itemKey({ ...served.ref, name: then }))
          ?.replacements?.some(
            ({ deletedAt, madeAt }) => deletedAt > namedAt && madeAt <= seq && names.at(then, madeAt) === identity,
          ),
      );
  };
  return {
    permissionSets: present(PERMISSION_SET, token.permissionSets).filter((name) => !wasReplaced(name)),
    positions: present('position', token.positions),
    attributes: token.attributes ?? {},
  };
}
