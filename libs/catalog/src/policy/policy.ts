import { type Flaw, isError } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { EventKinds } from '../state/event-kind';
import { Table } from '../state/table';

/** What a catalog asks of its changes, beyond the rules that always hold. */
export interface Policy {
  /** The rules whose warnings refuse a change, as errors do. */
  readonly refuse: readonly string[];
  /** Above 0, the environment changes only by the merge of a change request with this many approvals. */
  readonly requiredApprovals?: number;
}

export interface PolicyEvent {
  event: 'PolicySet';
  policy: Policy;
}

const POLICY = new Table<Policy>('policy');
const NO_POLICY: Policy = { refuse: [] };

export const POLICY_EVENTS: EventKinds<PolicyEvent> = {
  PolicySet: { replay: 'always', evolve: (catalog, { event }) => catalog.set(POLICY, '', event.policy) },
};

export const policyOf = (catalog: Catalog): Policy => catalog.get(POLICY, '') ?? NO_POLICY;

/** An error refuses a command, and so does a warning that the policy names. */
export const refusesUnder = (catalog: Catalog, flaw: Flaw): boolean =>
  isError(flaw) || policyOf(catalog).refuse.includes(flaw.rule);
