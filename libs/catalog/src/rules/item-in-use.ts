import type { RawFinding } from '../finding';
import { refusalFor } from '../gate/present';
import type { Change } from '../gate/proposal';
import { nameKey } from '../item-ref';
import type { Refusal } from '../refusal';

/** An item cannot be deleted while another needs it. `errors` are those that the changes would add. */
export function itemInUse(changes: readonly Change[], errors: readonly RawFinding[]): Refusal | undefined {
  const deleted = new Set(changes.filter(({ event }) => event === 'ItemDeleted').map(({ ref }) => nameKey(ref)));
  const isInUse = ({ missing }: RawFinding): boolean => missing !== undefined && deleted.has(nameKey(missing));
  if (!errors.some(isInUse)) return undefined;
  const inUse = errors.filter(isInUse).map((finding) => ({
    ...finding,
    message: `It still needs the ${finding.missing?.type ?? ''} "${finding.missing?.name ?? ''}", which cannot be deleted while it is in use.`,
    hint: 'Change or delete this item first, or in the same command.',
    misspelling: undefined,
  }));
  return refusalFor('ITEM_IN_USE', [...inUse, ...errors.filter((finding) => !isInUse(finding))]);
}
