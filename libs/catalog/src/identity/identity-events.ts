import { own } from '@metaledger/json';
import type { ItemRef } from '@metaledger/model';
import type { CatalogState } from '../state/catalog-state';
import type { AnyEvent, EventKinds, Fact } from '../state/event-kind';
import type { Stamp } from '../state/slot';
import { assign, type Reservation, type Space } from './names';
import { evolveKeys, type KeysAssigned } from './storage-keys';

/** From now on these names stand for these identities. `name` is that of the item, for those who read the log. */
export interface IdentitiesAssigned extends Space, ItemRef {
  event: 'IdentitiesAssigned';
  identities: Readonly<Record<string, string>>;
  /** Set if they come from an export. */
  exported?: true;
  /** Set if they come from code that was deployed before. */
  redeployed?: true;
  /** For those who read the log, the rename that a deployment makes by it. */
  from?: string;
  to?: string;
  /** Only in the events that stand in for those of version 0.2.0. */
  reservations?: Readonly<Record<string, Reservation>>;
}

export type IdentityEvent = IdentitiesAssigned | KeysAssigned;

export const IDENTITY_EVENTS: EventKinds<IdentityEvent, 'indexed'> = {
  IdentitiesAssigned: { replay: 'indexed', evolve: evolveIdentities },
  KeysAssigned: { replay: 'indexed', evolve: evolveKeys },
};

export const isIdentityEvent = (event: AnyEvent): event is IdentityEvent => event.event in IDENTITY_EVENTS;

export function evolveIdentities(
  catalog: CatalogState,
  { event }: Fact<IdentitiesAssigned>,
  { seq }: Pick<Stamp, 'seq'>,
): void {
  const { type, organizationId, part, of, identities, exported, redeployed, reservations } = event;
  const space = { type, organizationId, part, of };
  for (const [name, identity] of Object.entries(identities))
    assign(catalog, { space, name, seq, exported, redeployed, reservation: own(reservations, name) }, identity);
}

export const identitiesAssigned = (
  space: Space,
  name: string,
  identities: Iterable<readonly [string, string]>,
): IdentitiesAssigned => ({
  event: 'IdentitiesAssigned',
  ...space,
  name,
  identities: Object.fromEntries(identities),
});
