import { isError, itemKey, LIMITS, type RawFinding, type Refusal, refusalFor } from '@metaledger/model';
import { isUpgraded } from '../edits/item-edit';
import type { Staged } from '../edits/trial';

/** A body that somebody wrote must have its type's shape. The refusal lists the other `errors` too. */
export function malformed({ edits }: Staged, errors: readonly RawFinding[]): Refusal | undefined {
  const findings: RawFinding[] = [];
  for (const edit of edits) {
    const { ref, definition, renaming } = edit;
    if (isUpgraded(edit) || (renaming?.isAll && renaming.was?.wellFormed === false)) continue;
    if (definition?.wellFormed !== false || findings.length >= LIMITS.countedFindings) continue;
    for (const flaw of definition.flaws) if (isError(flaw)) findings.push({ item: ref, ...flaw });
  }
  if (findings.length === 0) return undefined;
  const keyOf = ({ item, rule, path }: RawFinding): string => `${itemKey(item)} ${rule} ${path}`;
  const listed = new Set(findings.map(keyOf));
  return refusalFor('INVALID_METADATA', [...findings, ...errors.filter((error) => !listed.has(keyOf(error)))]);
}
