import { describeItem, type ItemRef, type Refusal, refuseItem } from '@metaledger/model';
import type { Catalog } from '../state/catalog';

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
