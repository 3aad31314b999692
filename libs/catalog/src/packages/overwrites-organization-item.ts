import { describeItem, type RawFinding } from '@metaledger/model';
import { isOnlyRenamed, type ItemEdit } from '../edits/item-edit';
import type { Catalog } from '../state/catalog';

/** Files from outside an organization do not replace or prune what it has, since they may be another server's trial. */
export function overwritesOrganizationItem(
  catalog: Catalog,
  edit: ItemEdit,
  appliedIn: string | undefined,
): RawFinding[] {
  const { ref, renaming } = edit;
  const isOthers = ref.organizationId !== undefined && ref.organizationId !== appliedIn;
  if (!isOthers || isOnlyRenamed(edit) || !(renaming?.source ?? catalog.slot(ref))?.active) return [];
  const message = `This would replace the ${describeItem(ref)} from outside that organization.`;
  return [
    {
      rule: 'overwrites-organization-item',
      item: ref,
      path: '',
      message,
      hint: 'Leave it out of the files, apply them in that organization, or apply with force.',
    },
  ];
}
