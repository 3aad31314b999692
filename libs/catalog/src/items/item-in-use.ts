import { type ItemRef, nameKey, partsIn, type RawFinding, type Refusal, refusalFor } from '@metaledger/model';
import type { Staged } from '../edits/trial';
import { extendedBy } from '../state/extensions';

/** An item cannot be deleted while another needs it, or a field that it adds. `errors` are those that the edits would add. */
export function itemInUse({ before, effective }: Staged, errors: readonly RawFinding[]): Refusal | undefined {
  const deleted = new Map<string, ItemRef>();
  for (const { ref } of effective.filter(({ event }) => event === 'ItemDeleted')) {
    const { active } = before.slot(ref) ?? {};
    const object = extendedBy(ref, active);
    deleted.set(nameKey(ref), ref);
    if (object) for (const field of partsIn(active?.body, 'field').keys()) deleted.set(`${object.name}.${field}`, ref);
  }
  const neededBy = ({ missing, target = '' }: RawFinding): ItemRef | undefined =>
    deleted.get(missing ? nameKey(missing) : target);
  const inUse = errors.flatMap((finding) => {
    const needed = neededBy(finding);
    if (!needed) return [];
    return {
      ...finding,
      message: `It still needs the ${needed.type} "${needed.name}", which cannot be deleted while it is in use.`,
      hint: finding.isOrganizations ? finding.hint : 'Change or delete this item first, or in the same command.',
      misspelling: undefined,
    };
  });
  return inUse.length > 0
    ? refusalFor('ITEM_IN_USE', [...inUse, ...errors.filter((finding) => !neededBy(finding))])
    : undefined;
}
