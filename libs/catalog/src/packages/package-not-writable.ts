import { quote } from '@metaledger/json';
import { describeItem, type Refusal, refuseItem } from '@metaledger/model';
import { isOnlyRenamed, isUpgraded, type ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import { packageOf } from './package';

/** Only an installed, enabled package takes items. The command may install it itself. */
export function packageNotWritable(edit: ItemEdit, { after }: Staged): Refusal | undefined {
  const { ref, packageId, definition } = edit;
  // A rename or an upgrade reaches into disabled packages, whose items would otherwise break unseen.
  if (!definition || packageId === undefined || isOnlyRenamed(edit) || isUpgraded(edit)) return undefined;
  const row = packageOf(after, packageId);
  if (row?.writable && row.enabled) return undefined;
  const state = !row ? 'is not installed' : row.writable ? 'is disabled' : 'comes from code';
  const message = `Package ${quote(packageId)} ${state}, so it cannot take the ${describeItem(ref)}.`;
  const hint = 'Name a package that is installed and enabled.';
  return refuseItem('WRITABLE_PACKAGE_REQUIRED', 'package-not-writable', ref, message, hint);
}
