import {
  Access,
  type CurrentUser,
  currentUser,
  isMember,
  itemRef,
  type Membership,
  membershipIn,
} from '@metaledger/model';
import type { Caller } from '../access/caller';
import { presentName } from '../identity/present-name';
import { Catalog } from '../state/catalog';
import { Memo } from '../state/memo';
import { accessOfSets, PERMISSION_SET } from './served-rules';

/** A member as the catalog knows it now. */
export interface Member extends Required<Membership> {
  access: Access;
  user: CurrentUser;
}

const known = new Memo<Access>(2000);

/** Undefined for a caller that is no member. A name that a rename has given up still means the same, until something takes it. */
export function memberIn(catalog: Catalog, caller: Caller, organizationId: string | undefined): Member | undefined {
  if (!isMember(caller)) return undefined;
  const { name } = caller;
  const given = membershipIn(caller);
  const present = (type: string, names: readonly string[]): string[] => [
    ...new Set(names.map((one) => presentName(catalog, itemRef(type, one, organizationId)) ?? one)),
  ];
  const [permissionSets, positions] = [
    present(PERMISSION_SET, given.permissionSets),
    present('position', given.positions),
  ];
  const access = known.get(catalog, JSON.stringify([organizationId, name, permissionSets, positions]), () =>
    accessOfSets(catalog, organizationId, permissionSets, { name, positions }),
  );
  const membership = { ...given, permissionSets, positions };
  return { ...membership, access, user: currentUser(name, organizationId, membership) };
}
