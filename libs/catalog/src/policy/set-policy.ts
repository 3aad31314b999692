import { didYouMean, quote, sameJson } from '@metaledger/json';
import { LIMITS, Refusal } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Gives, Proposal } from '../edits/proposal';
import type { Catalog } from '../state/catalog';
import { type Policy, type PolicyEvent, policyOf } from './policy';
import { RULE_NAMES } from './rule-names';

export interface SetPolicy {
  kind: 'setPolicy';
  /** A key that is left out keeps its value. */
  policy: Partial<Policy>;
}

export function proposeSetPolicy(
  catalog: Catalog,
  command: SetPolicy,
  { caller }: Requester,
): Proposal<PolicyEvent> & Gives<Policy> {
  demand(caller, 'set-policy');
  const present = policyOf(catalog);
  const { refuse = present.refuse, requiredApprovals = present.requiredApprovals ?? 0 } = command.policy;
  if (!Number.isInteger(requiredApprovals) || requiredApprovals < 0 || requiredApprovals > LIMITS.requiredApprovals)
    throw new Refusal(
      'INVALID_REQUEST',
      `"requiredApprovals" is a whole number from 0 to ${LIMITS.requiredApprovals}.`,
    );
  const policy = { refuse: [...new Set(refuse)].sort(), ...(requiredApprovals > 0 && { requiredApprovals }) };
  const known = [...RULE_NAMES, ...catalog.types.rules.map(({ name }) => name)];
  // A rule that the policy has already may be of another version or of another host.
  for (const rule of policy.refuse.filter((one) => !present.refuse.includes(one))) {
    const suggestion = didYouMean(rule, known);
    // A host's types name their own rules.
    const mayBeHosts = catalog.types.hasHostTypes && suggestion === '' && /^[\w.-]{1,128}$/.test(rule);
    if (!known.includes(rule) && !mayBeHosts)
      throw new Refusal('INVALID_REQUEST', `${quote(rule)} is not a rule.${suggestion}`);
  }
  return { facts: sameJson(policy, present) ? [] : [{ event: { event: 'PolicySet', policy } }], result: policy };
}
