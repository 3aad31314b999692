export const LIMITS = {
  itemBytes: 512 * 1024,
  nesting: 64,
  bundleBytes: 64 * 1024 * 1024,
  bundleItems: 50_000,
  nameLength: 128,
  pathSegments: 16,
  messageLength: 4000,
  titleLength: 200,
  /** Comments in one change request, and as many approvals. */
  remarks: 1000,
  requiredApprovals: 100,
  findings: 1000,
  /** A few megabytes can hold millions of findings, which would not fit in memory. */
  countedFindings: 100_000,
  suggestions: 20,
  /** One evaluation may take this many steps. A step is an operation, a list entry, or 16 characters. */
  /** How many formulas may stand on each other. */
  formulaDepth: 100,
  /** The length of a regular expression once its repeats are written out. */
  /** All the JSON Schemas of one object. */
  /** PostgreSQL has 1,600 columns. The rest are for system fields, and for fields that were removed or retyped. */
  storedFields: 1500,
} as const;

/** What one organization may add: objects, and fields in its objects and extensions together. */
export interface Quotas {
  readonly objects: number;
  readonly fields: number;
}

export const DEFAULT_QUOTAS: Quotas = { objects: 50, fields: 500 };
