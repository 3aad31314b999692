import type { JsonObject } from '@metaledger/json';
import { readManifest, Refusal } from '@metaledger/model';
import type { Requester } from '../access/caller';
import type { Catalog } from '../state/catalog';
import { installation } from './install-package';
import { admitPackage, changingPackages, type PackageProposal } from './package-proposal';

export interface UpdatePackage {
  kind: 'updatePackage';
  packageId: string;
  /** Replaces whole top-level keys of the manifest. */
  patch: JsonObject;
}

export function proposeUpdatePackage(catalog: Catalog, command: UpdatePackage, requester: Requester): PackageProposal {
  const row = admitPackage(catalog, command.packageId, requester);
  const manifest = readManifest({ ...row.manifest, ...command.patch });
  if (manifest.id !== command.packageId)
    throw new Refusal('VALIDATION_ERROR', 'The id of a package cannot be changed.');
  return { ...changingPackages(catalog, installation(catalog, manifest)), result: row };
}
