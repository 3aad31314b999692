import { LIMITS, type RawFinding, type Refusal } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Catalog } from '../state/catalog';
import { type DirectEdits, overwritesDirectEdit } from './overwrites-direct-edit';
import { overwritesOrganizationItem } from './overwrites-organization-item';

/** What files would overwrite that did not come from them. `force` makes these warnings. */
export function overwrites(
  catalog: Catalog,
  edits: readonly ItemEdit[],
  appliedIn: string | undefined,
  directEdits: DirectEdits | undefined,
  force: boolean | undefined,
): RawFinding[] {
  const findings: RawFinding[] = [];
  for (const edit of edits) {
    if (findings.length >= LIMITS.findings) break;
    const direct = directEdits?.size ? overwritesDirectEdit(catalog, edit, directEdits) : [];
    findings.push(...direct, ...overwritesOrganizationItem(catalog, edit, appliedIn));
  }
  return findings.map((finding) => ({ ...finding, severity: force ? 'warning' : 'error', needsForce: true }));
}

export const isLiftedByForce = ({ code, issues }: Refusal): boolean =>
  code === 'DESTRUCTIVE_CHANGE' ||
  issues.some(({ rule }) => rule.startsWith('overwrites-') && code === 'METADATA_CONFLICT');
