import type { Change } from '../api/replies';
import { keyOf } from '../format';

export const isEmpty = ({ items, packages, hiddenItems }: Change): boolean =>
  items.length + packages.length + hiddenItems === 0;

/** Whether it lacks nothing but approvals. */
export const isSound = ({ conflicts, findings }: Change): boolean =>
  conflicts.length === 0 && findings.every(({ severity }) => severity !== 'error');

/** Whether all the errors of an environment's change are organizations' items, which its merge can take along. */
export function isHeldUpByOrganizations({ organizationId, conflicts, findings, items }: Change): boolean {
  if (organizationId !== undefined || conflicts.length > 0) return false;
  const edited = new Set(items.map(keyOf));
  const errors = findings.filter(({ severity }) => severity === 'error');
  return errors.length > 0 && errors.every(({ item }) => item.organizationId !== undefined && !edited.has(keyOf(item)));
}
