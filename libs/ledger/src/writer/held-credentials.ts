import type { CatalogFact } from '@metaledger/catalog';
import { Refusal } from '@metaledger/model';
import type { ServiceOptions } from '@metaledger/platform';

/** A shorter one may be an ordinary word. */
const SHORTEST = 16;

export const heldCredentialsOf = ({
  adminToken,
  sealingKey,
  previousSealingKey,
  signingKey,
}: ServiceOptions): string[] =>
  [adminToken ?? '', sealingKey ?? '', previousSealingKey ?? '', signingKey ?? ''].filter(
    ({ length }) => length >= SHORTEST,
  );

/** These have no form that a rule could know them by, and are never examples, so `force` does not let them pass. */
export function assertNoneHeld(held: readonly string[], facts: readonly CatalogFact[], message = ''): void {
  const holdsOne = (text: string): boolean => held.some((credential) => text.includes(credential));
  if (holdsOne(message) || facts.some(({ event, definition }) => holdsOne(definition?.text ?? JSON.stringify(event))))
    throw new Refusal(
      'INVALID_METADATA',
      "This holds the node's admin token or one of its keys, which the log must not keep.",
    );
}
