import { quote, sameJson } from '@metaledger/json';
import { describeItem, type ItemRef, itemRef, type Refusal, refuseItem } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { type Package, storedPackageOf } from './package';

/** A commit can be reverted only while each of its items still has the version that the commit gave it. */
export function changedSince(
  catalog: Catalog,
  items: readonly { ref: ItemRef; version: number }[],
): Refusal | undefined {
  const changed = items.find(({ ref, version }) => catalog.slot(ref)?.activeVersion !== version)?.ref;
  if (!changed) return undefined;
  const message = `A later commit changed the ${describeItem(changed)}.`;
  const hint = 'Roll the item or its package back instead.';
  return refuseItem('METADATA_CONFLICT', 'changed-since', changed, message, hint);
}

export interface PackageChange {
  readonly packageId: string;
  readonly before?: Package;
  readonly after?: Package;
}

/** Nor may a later commit have changed the manifest or the switch that it changed. */
export function packageChangedSince(catalog: Catalog, changes: readonly PackageChange[]): Refusal | undefined {
  const changed = changes.find(({ packageId, before, after }) => {
    const now = storedPackageOf(catalog, packageId);
    return (
      before &&
      (['manifest', 'enabled'] as const).some(
        (key) => !sameJson(before[key], after?.[key]) && !sameJson(now?.[key], after?.[key]),
      )
    );
  });
  if (!changed) return undefined;
  const message = `A later commit changed the package ${quote(changed.packageId)}.`;
  return refuseItem(
    'METADATA_CONFLICT',
    'changed-since',
    itemRef('package', changed.packageId),
    message,
    'Edit the package instead.',
  );
}
