import type { RawFinding } from '../finding';
import type { ItemRef } from '../item-ref';
import { brokenReference } from '../rules/broken-reference';
import type { Catalog } from '../state/catalog';
import { viewpoint } from './viewpoint';

/** The findings of whatever is served under a name, in the organization that `ref` gives. Guesses are among them. */
export function findingsOf(
  catalog: Catalog,
  ref: ItemRef,
  view = viewpoint(catalog, ref.organizationId),
): RawFinding[] {
  const served = catalog.served(ref);
  if (!served) return [];
  const findings: RawFinding[] = served.definition.flaws.map((flaw) => ({ ...flaw, item: served.ref }));
  for (const reference of served.definition.references) {
    const flaw = brokenReference(view, served.ref, reference);
    if (flaw) findings.push({ ...flaw, item: served.ref });
  }
  return findings;
}
