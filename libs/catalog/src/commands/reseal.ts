import { demand, type Requester } from '../caller';
import type { Proposal } from '../gate/proposal';

/** Puts on record that secrets are moving to another key. They themselves are not in the catalog. */
export interface Reseal {
  kind: 'reseal';
  keyId: string;
}

export function proposeReseal({ keyId }: Reseal, { caller }: Requester): Proposal {
  demand(caller, 'reseal');
  return { changes: [], upkeep: { event: 'SecretsResealed', keyId }, losses: 'ignore' };
}
