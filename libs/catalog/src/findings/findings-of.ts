import type { ItemRef, RawFinding } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { shadowedFields } from '../state/extensions';
import { isShadowedObject } from '../state/own-items';
import { partAt, partsAbout } from '../state/stored-extension';
import { brokenReference } from './broken-reference';
import { hostFlaws } from './host-rules';
import { outOfReach } from './out-of-reach';
import { ownViewpoint, viewpoint } from './viewpoint';

/** The findings of whatever is served under a name, in the organization that `ref` gives. Guesses are among them. */
export function findingsOf(
  catalog: Catalog,
  ref: ItemRef,
  view = viewpoint(catalog, ref.organizationId),
): RawFinding[] {
  const served = catalog.served(ref);
  if (!served) return [];
  if (served.ref.organizationId !== ref.organizationId && isShadowedObject(catalog, ref))
    return findingsOfShadowed(catalog, ref);
  const findings: RawFinding[] = served.definition.flaws.map((flaw) => ({ ...flaw, item: served.ref }));
  for (const reference of served.definition.references) {
    const flaw = brokenReference(view, served.ref, reference);
    if (flaw) findings.push({ ...flaw, item: served.ref });
  }
  if (catalog.ruleReads) {
    // An item of the environment is judged there alone.
    const own = served.ref.organizationId === view.organizationId ? view : viewpoint(catalog, undefined);
    findings.push(...hostFlaws(own, served.ref).map((flaw) => ({ ...flaw, item: served.ref })));
  }
  if (!served.definition.type.isSchema || served.origin === 'code') return findings;
  if (served.ref.organizationId !== undefined)
    findings.push(...outOfReach(view, served.definition).map((flaw) => ({ ...flaw, item: served.ref })));
  if (!served.definition.type.extends || findings.length === 0) return findings;
  const idle = partsAbout(served.definition, shadowedFields(catalog, served.ref));
  // What a resting rule names besides stays protected, for the day that it runs again.
  return findings.filter(({ path, rule }) => !idle.has(partAt(path)) || rule.endsWith('-unknown'));
}

/** A shadowed object is not served, but what it refers to stays protected. */
function findingsOfShadowed(catalog: Catalog, item: ItemRef): RawFinding[] {
  const view = ownViewpoint(catalog, item.organizationId);
  const references = catalog.slot(item)?.active?.references ?? [];
  return references
    .flatMap((reference) => brokenReference(view, item, reference) ?? [])
    .map((flaw) => ({ ...flaw, item }));
}
