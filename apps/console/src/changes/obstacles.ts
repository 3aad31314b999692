import type { Change } from '../api/replies';
import { keyOf } from '../format';

/** Whether all that blocks an environment's change is organizations' items, which its merge can take along. */
export function waitsOnlyForOrganizations({
  organizationId,
  conflicts,
  missingApprovals,
  findings,
  items,
}: Change): boolean {
  if (organizationId !== undefined || conflicts.length > 0 || missingApprovals > 0) return false;
  const edited = new Set(items.map(keyOf));
  const errors = findings.filter(({ severity }) => severity === 'error');
  return errors.length > 0 && errors.every(({ item }) => item.organizationId !== undefined && !edited.has(keyOf(item)));
}
