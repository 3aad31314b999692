/** The code of a driver's or a socket's error. A host with several addresses fails with one error for each. */
export function codeOf(error: unknown): string {
  const { code } = ((error instanceof AggregateError ? error.errors[0] : error) ?? {}) as { code?: unknown };
  return typeof code === 'string' ? code : '';
}
