import { type Catalog, isOnlyRenamed, isUpgraded, type ItemEdit, overwritesDirectEdit } from '@metaledger/catalog';
import { type Finding, LIMITS, present, type RawFinding } from '@metaledger/model';
import { Pacer } from '@metaledger/platform';
import type { CatalogHistory } from './catalog-history';

/** Warns where the edits of an apply would undo an edit that was made since the apply before it. */
export async function directEditsUndone(
  history: CatalogHistory,
  live: Catalog,
  edits: readonly ItemEdit[],
): Promise<Finding[]> {
  const findings: RawFinding[] = [];
  await new Pacer().each(edits, async (edit) => {
    if (isOnlyRenamed(edit) || isUpgraded(edit) || findings.length >= LIMITS.findings) return;
    const direct = await history.editSinceApply(edit.ref);
    if (direct) findings.push(...overwritesDirectEdit(edit, direct.applied, live.slot(edit.ref)?.active, direct));
  });
  return present(findings);
}
