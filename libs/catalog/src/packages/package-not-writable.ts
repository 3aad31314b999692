import { quote } from '@metaledger/json';
import { describeItem, type Refusal, refuseItem } from '@metaledger/model';
import { isOnlyRenamed, isUpgraded, type ItemEdit } from '../edits/item-edit';
import type { Staged } from '../edits/trial';
import type { AnyEvent } from '../state/event-kind';
import { isPackageEvent, packageOf } from './package';

/** Only an installed, enabled package takes items. The command may install it itself. */
export function packageNotWritable(edit: ItemEdit, { after, events }: Staged): Refusal | undefined {
  const { ref, packageId, definition } = edit;
  // A rename or an upgrade reaches into disabled packages, whose items would otherwise break unseen.
  if (!definition || packageId === undefined || isOnlyRenamed(edit) || isUpgraded(edit)) return undefined;
  const row = packageOf(after, packageId);
  // A revert may put items back in a package, and switch that off again.
  const isSwitchedOff = (event: AnyEvent): boolean =>
    isPackageEvent(event) && event.event === 'PackageDisabled' && event.packageId === packageId;
  if (row?.writable && (row.enabled || (edit.cause.kind === 'restored' && events.some(isSwitchedOff))))
    return undefined;
  const state = !row ? 'is not installed' : row.writable ? 'is disabled' : 'comes from code';
  const message = `Package ${quote(packageId)} ${state}, so it cannot take the ${describeItem(ref)}.`;
  const hint = 'Name a package that is installed and enabled.';
  return refuseItem('WRITABLE_PACKAGE_REQUIRED', 'package-not-writable', ref, message, hint);
}
