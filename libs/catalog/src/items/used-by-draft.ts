import { describeItem, nameKey } from '@metaledger/model';
import type { Inspection } from '../edits/trial';
import { draftSlots } from '../state/drafts';

/** A draft holds nothing in place, but whoever deletes an item should know that the draft can then not be published. */
export const usedByDraft: Inspection = ({ after, effective }) => {
  const deleted = effective.filter(({ event, renaming }) => event === 'ItemDeleted' && !renaming);
  if (deleted.length === 0) return [];
  const byName = new Map(deleted.map(({ ref }) => [nameKey(ref), ref]));
  return draftSlots(after).flatMap(({ ref: item, draft }) => {
    const used = draft?.definition.references.find(({ target, isGuess }) => {
      const gone = isGuess ? undefined : byName.get(nameKey(target));
      const isInReach = gone && (gone.organizationId ?? item.organizationId) === item.organizationId;
      return (
        isInReach &&
        nameKey(gone) !== nameKey(item) &&
        !after.served({ ...target, organizationId: item.organizationId })
      );
    });
    if (!used) return [];
    const message = `The draft of the ${describeItem(item)} uses the ${describeItem(used.target)}, and cannot be published without it.`;
    return {
      rule: 'used-by-draft',
      severity: 'warning',
      item,
      path: used.path,
      message,
      hint: 'Change or discard that draft.',
    } as const;
  });
};
