import { refuseItem } from '../gate/present';
import type { Change } from '../gate/proposal';
import { describeItem, quote } from '../item-ref';
import type { Refusal } from '../refusal';
import type { Catalog } from '../state/catalog';

/** Only an installed, enabled package takes items. `after` is the catalog with the command's own installs. */
export function packageNotWritable(
  after: Catalog,
  { ref, packageId, definition, renaming, isFollowing }: Change,
): Refusal | undefined {
  // A rename or an upgrade reaches into disabled packages, whose items would otherwise break unseen.
  if (!definition || packageId === undefined || renaming?.isAll === true || isFollowing) return undefined;
  const row = after.package(packageId);
  if (row?.writable && row.enabled) return undefined;
  const state = !row ? 'is not installed' : row.writable ? 'is disabled' : 'comes from code';
  const message = `Package ${quote(packageId)} ${state}, so it cannot take the ${describeItem(ref)}.`;
  const hint = 'Name a package that is installed and enabled.';
  return refuseItem('WRITABLE_PACKAGE_REQUIRED', 'package-not-writable', ref, message, hint);
}
