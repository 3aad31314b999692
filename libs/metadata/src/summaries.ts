import { type Catalog, isShadowedObject, overridesOf } from '@metaledger/catalog';
import { compareText } from '@metaledger/json';
import { projectionOf } from '@metaledger/ledger';
import { isError, itemKey, type ItemRef, labelOf, type RawFinding } from '@metaledger/model';
import type { Summary } from './metadata.replies';
import { ServedMetadataProjection } from './served-metadata.projection';

/** What one scope has under a name; the environment also lists the organizations' items. `unserved` adds drafts and disabled items. */
export function summariesUnder(
  catalog: Catalog,
  scoped: ItemRef,
  findings: readonly RawFinding[],
  unserved: boolean,
): Summary[] {
  const metadata = projectionOf(ServedMetadataProjection, catalog);
  const refs = scoped.organizationId === undefined ? [scoped, ...overridesOf(catalog, scoped)] : [scoped];
  return refs.flatMap((ref) => {
    const served = metadata.find(ref);
    const hidden = ref !== scoped && isShadowedObject(catalog, ref) ? catalog.slot(ref)?.active : undefined;
    const draft = unserved ? metadata.findDraft(ref) : undefined;
    const isOwn = ref === scoped || served?.ref.organizationId === ref.organizationId;
    const stored = unserved && catalog.slot(ref)?.active ? catalog.served(ref) : undefined;
    const item = hidden
      ? ({ ref, definition: hidden, origin: 'runtime', packageId: catalog.slot(ref)?.packageId } as const)
      : ((isOwn ? served : undefined) ?? (stored?.origin === 'runtime' ? stored : draft));
    if (!item) return [];
    const { type, name, organizationId } = item.ref;
    const found = findings.filter((finding) => finding.item.organizationId === organizationId);
    const errors = found.filter(isError).length;
    return {
      type,
      name,
      organizationId,
      label: labelOf(item.definition.body.label),
      origin: item.origin,
      packageId: item.packageId,
      served: item === served,
      draft: draft !== undefined,
      shadowed:
        isShadowedObject(catalog, ref) ||
        (item.origin === 'code' && findings.some(({ rule }) => rule === 'stored-shadowed')),
      errors,
      warnings: found.length - errors,
    };
  });
}

/** The stored items that were deleted, and that only their history still has. */
export const summariesOfDeleted = (catalog: Catalog): Summary[] =>
  catalog
    .slots()
    .filter(({ active, activeVersion, renamedTo }) => !active && activeVersion > 0 && renamedTo === undefined)
    .sort((left, right) => compareText(itemKey(left.ref), itemKey(right.ref)))
    .map(({ ref, packageId, draft }) => ({
      ...ref,
      origin: 'runtime',
      packageId,
      served: false,
      draft: draft !== undefined,
      shadowed: false,
      errors: 0,
      warnings: 0,
    }));
