import { authorize, type Requester } from '../caller';
import { admitPackage } from '../gate/admission';
import type { Change, Proposal } from '../gate/proposal';
import type { Catalog } from '../state/catalog';
import { activeIn, draftsIn } from '../state/members';

export interface DeletePackage {
  kind: 'deletePackage';
  packageId: string;
}

export function proposeDeletePackage(catalog: Catalog, { packageId }: DeletePackage, requester: Requester): Proposal {
  // A stored package can be removed even after code has taken its id.
  if (catalog.storedPackage(packageId)) authorize(requester.caller, 'change-packages', requester.dryRun);
  else admitPackage(catalog, packageId, requester);
  return {
    changes: [
      ...draftsIn(catalog, packageId).map(({ ref }): Change => ({ ref, event: 'DraftDiscarded', packageId })),
      ...activeIn(catalog, packageId).map(({ ref }): Change => ({ ref, event: 'ItemDeleted', packageId })),
    ],
    packageEvents: [{ event: 'PackageDeleted', packageId }],
    losses: 'ignore',
    package: catalog.package(packageId),
  };
}
