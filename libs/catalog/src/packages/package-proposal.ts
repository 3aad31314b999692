import type { Manifest } from '@metaledger/model';
import { authorize, type Requester } from '../access/caller';
import { codePackageReadOnly } from '../code/code-defined-read-only';
import type { Gives, Proposal } from '../edits/proposal';
import { credentialsIn } from '../items/new-credentials';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import { requirePackage } from './members';
import { isPackageEvent, type Package, type PackageEvent, packageOf } from './package';

/** A command on one package gives that package as it was. */
export type PackageProposal = Proposal<PackageEvent> & Gives<Package | undefined>;

/** The role comes first. Then the package must be stored, and not in code. */
export function admitPackage(catalog: Catalog, id: string, { caller, dryRun }: Requester): Package {
  authorize(caller, 'change-packages', dryRun);
  const refusal = codePackageReadOnly(catalog, id);
  if (refusal) throw refusal;
  return requirePackage(catalog, id);
}

/** Some events of packages, with the credentials that their manifests would bring into the log. */
export const changingPackages = (catalog: Catalog, events: readonly PackageEvent[]): Proposal<PackageEvent> => ({
  facts: events.map((event) => ({ event })),
  findings: manifestsIn(events).flatMap((manifest) =>
    credentialsIn({ type: 'package', name: manifest.id }, manifest, packageOf(catalog, manifest.id)?.manifest),
  ),
});

export const manifestsIn = (events: readonly AnyEvent[]): Manifest[] =>
  events.filter(isPackageEvent).flatMap((event) => ('manifest' in event ? [event.manifest] : []));
