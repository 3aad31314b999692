export const EXPRESSION_LIMITS = {
  expressionLength: 4096,
  expressionDepth: 64,
  expressionSteps: 1_000_000,
  patternSize: 5000,
  schemaBytes: 32 * 1024,
} as const;
