import { demand, type Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import type { EventKinds } from '../state/event-kind';

/** Puts on record that secrets are moving to another key. They themselves are not in the catalog. */
export interface Reseal {
  kind: 'reseal';
  keyId: string;
}

export interface ResealEvent {
  event: 'SecretsResealed';
  keyId: string;
}

export const RESEAL_EVENTS: EventKinds<ResealEvent> = { SecretsResealed: { replay: 'never' } };

export function proposeReseal(_: Catalog, { keyId }: Reseal, { caller }: Requester): Proposal<ResealEvent> {
  demand(caller, 'reseal');
  return { facts: [{ event: { event: 'SecretsResealed', keyId } }] };
}
