import type { Range } from '@metaledger/expressions';
import type { ItemRef } from '../item-ref';

export type Severity = 'error' | 'warning';

export interface Finding {
  rule: string;
  severity: Severity;
  code: string;
  item: ItemRef;
  path: string;
  message: string;
  hint: string;
  /** Where in the text at `path` it stands, if that is an expression or a template. */
  range?: Range;
  /** How many records it is about. */
  count?: number;
  /** Set in a draft's advisories when another draft has what is missing. */
  metByDraft?: boolean;
}

/** A finding that has no item yet: what a rule sees in one body. */
export interface Flaw {
  rule: string;
  path: string;
  message: string;
  hint: string;
  severity?: Severity;
  code?: string;
  /** What is wrong, wherever it stands in the body. Defaults to the path. */
  target?: string;
  /** A name that was not found, and the ones that could have been meant. */
  misspelling?: { name: string; among: () => Iterable<string> };
  /** The item whose absence is the cause. */
  missing?: ItemRef;
  range?: Range;
  count?: number;
  metByDraft?: boolean;
  refusesDraft?: boolean;
  /** Code passes no gate, so a flaw that must never be served stops the boot instead. */
  stopsDeployment?: boolean;
  /** It comes from a name that may mean something else, so it counts only when a change to its target causes it. */
  isGuess?: boolean;
  /** The path to report when the referenced item changed and the holder did not. */
  pathInTarget?: string;
}

/** What a flaw says, without its rule and its place. */
export type FlawDetail = Pick<Flaw, 'message' | 'hint' | 'target' | 'misspelling' | 'range'> & {
  /** Which segment of a field path is at fault. */
  segment?: number;
};

/** A finding before `present` has filled in its defaults and its suggestion. */
export interface RawFinding extends Flaw {
  item: ItemRef;
  /** For an item of the environment, the one organization in which it has this finding. */
  seenIn?: string;
  /** Set when an organization's item stands in the way of a change to the environment. */
  isOrganizations?: boolean;
  /** Set for an error that `force` would make a warning. */
  needsForce?: boolean;
}

export const isError = (flaw: Pick<Flaw, 'severity'>): boolean => flaw.severity !== 'warning';

/** A finding as it counts for definitions that are to be deployed. */
export const asDeployed = (finding: RawFinding): RawFinding =>
  finding.stopsDeployment ? { ...finding, severity: 'error' } : finding;

/** Tells one finding of an item from another. It stays the same when an array index moves. */
export const identityOf = (flaw: Flaw): string => `${flaw.rule} ${flaw.target ?? flaw.path}`;
