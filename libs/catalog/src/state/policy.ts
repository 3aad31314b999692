/** What a catalog asks of its changes, beyond the rules that always hold. */
export interface Policy {
  /** The rules whose warnings refuse a change, as errors do. */
  readonly refuse: readonly string[];
}

export const NO_POLICY: Policy = { refuse: [] };
