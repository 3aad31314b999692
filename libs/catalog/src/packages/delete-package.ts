import { authorize, type Requester } from '../access/caller';
import type { ItemEdit } from '../edits/item-edit';
import type { Catalog } from '../state/catalog';
import { activeIn, draftsIn } from './members';
import { packageOf, storedPackageOf } from './package';
import { admitPackage, type PackageProposal } from './package-proposal';

export interface DeletePackage {
  kind: 'deletePackage';
  packageId: string;
}

export function proposeDeletePackage(
  catalog: Catalog,
  { packageId }: DeletePackage,
  requester: Requester,
): PackageProposal {
  // A stored package can be removed even after code has taken its id.
  if (storedPackageOf(catalog, packageId)) authorize(requester.caller, 'change-packages', requester.dryRun);
  else admitPackage(catalog, packageId, requester);
  const cause = { kind: 'deleted' } as const;
  return {
    edits: [
      ...draftsIn(catalog, packageId).map(({ ref }): ItemEdit => ({ ref, event: 'DraftDiscarded', packageId, cause })),
      ...activeIn(catalog, packageId).map(({ ref }): ItemEdit => ({ ref, event: 'ItemDeleted', packageId, cause })),
    ],
    closing: [{ event: { event: 'PackageDeleted', packageId } }],
    result: packageOf(catalog, packageId),
  };
}
