import {
  type Catalog,
  type Change,
  type Finding,
  LIMITS,
  overwritesDirectEdit,
  present,
  type RawFinding,
} from '@metaledger/catalog';
import { Pacer } from '@metaledger/common';
import type { CatalogHistory } from './catalog-history';

/** Warns where the changes of an apply would undo an edit that was made since the apply before it. */
export async function directEditsUndone(
  history: CatalogHistory,
  live: Catalog,
  changes: readonly Change[],
): Promise<Finding[]> {
  const findings: RawFinding[] = [];
  await new Pacer().each(changes, async (change) => {
    if (change.renaming?.isAll === true || change.isFollowing === true || findings.length >= LIMITS.findings) return;
    const edit = await history.editSinceApply(change.ref);
    if (edit) findings.push(...overwritesDirectEdit(change, edit.applied, live.slot(change.ref)?.active, edit));
  });
  return present(findings);
}
