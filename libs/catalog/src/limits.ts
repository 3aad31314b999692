export const LIMITS = {
  itemBytes: 512 * 1024,
  nesting: 64,
  bundleBytes: 64 * 1024 * 1024,
  bundleItems: 50_000,
  nameLength: 128,
  pathSegments: 16,
  messageLength: 4000,
  findings: 1000,
  /** A few megabytes can hold millions of findings, which would not fit in memory. */
  countedFindings: 100_000,
  suggestions: 20,
} as const;
