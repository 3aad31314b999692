/** What a catalog asks of its changes, beyond the rules that always hold. */
export interface Policy {
  /** The rules whose warnings refuse a change, as errors do. */
  readonly refuse: readonly string[];
  /** Above 0, the environment changes only by the merge of a change request with this many approvals. */
  readonly requiredApprovals?: number;
}

export const NO_POLICY: Policy = { refuse: [] };
