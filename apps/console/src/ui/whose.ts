import { numeral } from '../format';

/** The organization that an item belongs to. The environment's items have none. */
export type Owner = string | null | undefined;

const MOST_NAMED = 3;

function organizationsNamed(ids: string[]): string {
  const rest = ids.length - MOST_NAMED;
  const names = rest > 0 ? [...ids.slice(0, MOST_NAMED), `${numeral(rest)} more`] : ids;
  return `the organization${ids.length === 1 ? '' : 's'} ${new Intl.ListFormat('en').format(names)}`;
}

/** Whom a write is for, in the same words wherever the console says it. */
export function forWhom(owners: readonly Owner[], goesLive = true): string {
  const ids = [...new Set(owners)].filter((owner) => typeof owner === 'string').sort();
  if (!goesLive && !(ids.length > 0 && owners.every(Boolean))) return 'In the environment, with nothing going live';
  const everyone = 'For the environment, so for everyone';
  if (ids.length === 0) return everyone;
  if (owners.every(Boolean)) return `For ${organizationsNamed(ids)} only`;
  return `${everyone}, and for items of ${organizationsNamed(ids)}`;
}

export const ownersOf = (items: readonly { organizationId?: Owner }[]): Owner[] =>
  items.map(({ organizationId }) => organizationId);
