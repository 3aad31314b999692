import { isObject, own, textsIn } from '@metaledger/json';
import type { CurrentUser } from '../queries/row-condition';

type Scalar = string | number | boolean;

export type Attributes = Readonly<Record<string, Scalar | readonly Scalar[]>>;

/** A caller with any of these is a member. Its permission sets alone say what it may do with records. */
export interface Membership {
  readonly permissionSets?: readonly string[];
  readonly positions?: readonly string[];
  /** Row rules read these as keys of `current_user`. */
  readonly attributes?: Attributes;
}

export const isMember = ({ permissionSets, positions, attributes }: Membership): boolean =>
  permissionSets !== undefined || positions !== undefined || attributes !== undefined;

/** The keys of `current_user` that no attribute can take. */
export const OWN_USER_KEYS = ['id', 'organization_id', 'positions'];

const isScalar = (value: unknown): value is Scalar =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

export const isAttribute = (value: unknown): value is Attributes[string] =>
  Array.isArray(value) ? value.every(isScalar) : isScalar(value);

/** What a sign-in or a host has given, in the form above. A lost name could lift a restriction, so a faulty list leaves no set. */
export function membershipIn(given: Partial<Record<keyof Membership, unknown>>): Required<Membership> {
  const [permissionSets, positions] = [textsIn(given.permissionSets), textsIn(given.positions)];
  const entries = Object.entries(isObject(given.attributes) ? given.attributes : {});
  return {
    permissionSets: (positions && permissionSets) ?? [],
    positions: positions ?? [],
    attributes: Object.fromEntries(entries.filter(([, value]) => isAttribute(value))) as Attributes,
  };
}

export function currentUser(
  id: string,
  organizationId: string | undefined,
  membership: Required<Membership>,
): CurrentUser {
  const keys = { ...membership.attributes, id, organization_id: organizationId, positions: membership.positions };
  return (key) => own<unknown>(keys, key);
}
