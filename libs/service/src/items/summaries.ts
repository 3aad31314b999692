import {
  type Catalog,
  type Fault,
  isError,
  isObject,
  type ItemRef,
  overridesOf,
  readDraft,
  readServed,
} from '@metaledger/catalog';
import type { Summary } from '../replies';

/** A label may be a map of locales. */
export function labelOf(label: unknown): string | undefined {
  const [text] = isObject(label) ? [label.en ?? Object.values(label)[0]] : [label];
  return typeof text === 'string' ? text : undefined;
}

/** What one scope has under a name; the environment also lists the organizations' items. `unserved` adds drafts and disabled items. */
export function summariesUnder(
  catalog: Catalog,
  scoped: ItemRef,
  faults: readonly Fault[],
  unserved: boolean,
): Summary[] {
  const refs = scoped.organizationId === undefined ? [scoped, ...overridesOf(catalog, scoped)] : [scoped];
  return refs.flatMap((ref) => {
    const served = readServed(catalog, ref);
    const draft = unserved ? readDraft(catalog, ref) : undefined;
    const isOwn = ref === scoped || served?.ref.organizationId === ref.organizationId;
    const stored = unserved && catalog.slot(ref)?.active ? catalog.served(ref) : undefined;
    const item = (isOwn ? served : undefined) ?? (stored?.origin === 'runtime' ? stored : draft);
    if (!item) return [];
    const { type, name, organizationId } = item.ref;
    const found = faults.filter((fault) => fault.item.organizationId === organizationId);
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
      shadowed: item.origin === 'code' && faults.some(({ rule }) => rule === 'stored-shadowed'),
      errors,
      warnings: found.length - errors,
    };
  });
}
