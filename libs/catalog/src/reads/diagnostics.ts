import { identityOf, type ItemRef, itemRef, type RawFinding } from '@metaledger/model';
import { storedShadowed } from '../code/stored-shadowed';
import { findingsOf } from '../findings/findings-of';
import { seenFrom } from '../findings/impact';
import { divergentViews } from '../findings/organization-views';
import { copyBehind } from '../organizations/copy-behind';
import { organizationShadowed } from '../organizations/organization-shadowed';
import { setAside } from '../organizations/set-aside';
import type { Catalog } from '../state/catalog';
import { overridesOf } from '../state/own-items';
import type { Steps } from '../state/steps';
import { usesShadowed } from '../upgrades/shadowed-uses';

/** Every name of a type that code or any organization has used. */
export const allNames = (catalog: Catalog, type: string): string[] =>
  [...new Set([...catalog.code.ofType(type), ...catalog.slots(type)].map(({ ref }) => ref.name))].sort();

/** Every standing finding. An organization sees its own view; the environment sees every organization's as well. */
export function* standingFindings(catalog: Catalog, organizationId?: string): Steps<RawFinding[]> {
  const findings: RawFinding[][] = [];
  for (const { name: type } of catalog.types.all) {
    for (const name of allNames(catalog, type)) {
      findings.push(findingsUnder(catalog, itemRef(type, name, organizationId)));
      yield;
    }
  }
  return findings.flat();
}

/** The same for one name. */
export const findingsUnder = (catalog: Catalog, ref: ItemRef): RawFinding[] =>
  withGuesses(catalog, ref).filter(({ isGuess }) => !isGuess);

function withGuesses(catalog: Catalog, ref: ItemRef): RawFinding[] {
  const others = ref.organizationId === undefined ? overridesOf(catalog, ref) : [itemRef(ref.type, ref.name)];
  const ofSlots = [ref, ...others].flatMap((stored) =>
    [storedShadowed, organizationShadowed, usesShadowed, copyBehind, setAside].flatMap((rule) =>
      rule(catalog, catalog.slot(stored)),
    ),
  );
  if (ref.organizationId !== undefined) return [...findingsOf(catalog, ref), ...ofSlots];
  const overrides = others.filter((own) => catalog.served(own)?.ref.organizationId !== undefined);
  return [...findingsEverywhere(catalog, ref), ...overrides.flatMap((own) => findingsOf(catalog, own)), ...ofSlots];
}

function findingsEverywhere(catalog: Catalog, ref: ItemRef): RawFinding[] {
  const shared = findingsOf(catalog, ref);
  const known = new Set(shared.map(identityOf));
  const local = divergentViews(catalog, ref).flatMap((view) =>
    findingsOf(catalog, view)
      .filter((finding) => finding.item.organizationId === undefined && !known.has(identityOf(finding)))
      .map((finding) => seenFrom(view, finding)),
  );
  return [...shared, ...local];
}
