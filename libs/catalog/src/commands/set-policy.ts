import { demand, type Requester } from '../caller';
import type { Proposal } from '../gate/proposal';
import { quote } from '../item-ref';
import { sameJson } from '../json/json';
import { LIMITS } from '../limits';
import { didYouMean } from '../nearest';
import { Refusal } from '../refusal';
import { RULE_NAMES } from '../rules/rule-names';
import type { Catalog } from '../state/catalog';
import type { Policy } from '../state/policy';

export interface SetPolicy {
  kind: 'setPolicy';
  /** A key that is left out keeps its value. */
  policy: Partial<Policy>;
}

export function proposeSetPolicy(catalog: Catalog, command: SetPolicy, { caller }: Requester): Proposal {
  demand(caller, 'set-policy');
  const { refuse = catalog.policy.refuse, requiredApprovals = catalog.policy.requiredApprovals ?? 0 } = command.policy;
  if (!Number.isInteger(requiredApprovals) || requiredApprovals < 0 || requiredApprovals > LIMITS.requiredApprovals)
    throw new Refusal(
      'INVALID_REQUEST',
      `"requiredApprovals" is a whole number from 0 to ${LIMITS.requiredApprovals}.`,
    );
  const policy = { refuse: [...new Set(refuse)].sort(), ...(requiredApprovals > 0 && { requiredApprovals }) };
  // A rule that the policy has already may be of another version or of another host.
  for (const rule of policy.refuse.filter((one) => !catalog.policy.refuse.includes(one))) {
    const suggestion = didYouMean(rule, RULE_NAMES);
    // A host's types name their own rules.
    const mayBeHosts = catalog.types.hasHostTypes && suggestion === '' && /^[\w.-]{1,128}$/.test(rule);
    if (!RULE_NAMES.includes(rule) && !mayBeHosts)
      throw new Refusal('INVALID_REQUEST', `${quote(rule)} is not a rule.${suggestion}`);
  }
  return { changes: [], policy: sameJson(policy, catalog.policy) ? undefined : policy, losses: 'ignore' };
}
