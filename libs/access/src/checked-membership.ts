import { isObject, quote, textsIn } from '@metaledger/json';
import {
  isAttribute,
  isItemName,
  isMember,
  looksLikeCredential,
  type Membership,
  membershipIn,
  OWN_USER_KEYS,
  Refusal,
} from '@metaledger/model';

const MOST = { names: 200, attributes: 100, values: 1000, bytes: 64 * 1024 };

/** A membership that an admin has written. Nothing in it is passed over, as it would be in a sign-in's claims. */
export function checkedMembership(given: Membership): Membership {
  if (!isMember(given)) return {};
  const invalid = (message: string): Refusal => new Refusal('INVALID_REQUEST', message);
  for (const key of ['permissionSets', 'positions'] as const) {
    const names = textsIn(given[key]);
    if (!names?.every(isItemName) || names.length > MOST.names)
      throw invalid(`"${key}" is a list of up to ${MOST.names} names of items.`);
  }
  const attributes: unknown = given.attributes ?? {};
  const entries = isObject(attributes) ? Object.entries(attributes) : undefined;
  if (!entries || entries.length > MOST.attributes || entries.flatMap(([, value]) => value).length > MOST.values)
    throw invalid(`"attributes" is a map of up to ${MOST.attributes} keys, with ${MOST.values} values in all.`);
  for (const [key, value] of entries) {
    if (!/^[A-Za-z]\w{0,127}$/.test(key) || OWN_USER_KEYS.includes(key))
      throw invalid(
        `${quote(key)} cannot name an attribute. Use letters, digits and _, and none of ${OWN_USER_KEYS.join(', ')}.`,
      );
    if (value !== null && !isAttribute(value))
      throw invalid(`The attribute ${quote(key)} must be a text, a number, true or false, or a list of those.`);
  }
  const membership = membershipIn(given);
  const text = JSON.stringify(membership);
  if (text.length > MOST.bytes) throw invalid('The sets, positions and attributes pass the limit of 64 KiB.');
  if (looksLikeCredential(text))
    throw invalid('An attribute looks like a credential, and the log would keep it for good.');
  return membership;
}
