import type { Requester } from '../caller';
import { admitPackage } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import { readManifest } from '../input/manifest';
import type { JsonObject } from '../json/json';
import { Refusal } from '../refusal';
import { credentialsInManifests } from '../rules/new-credentials';
import type { Catalog } from '../state/catalog';
import { installation } from './install-package';

export interface UpdatePackage {
  kind: 'updatePackage';
  packageId: string;
  /** Replaces whole top-level keys of the manifest. */
  patch: JsonObject;
}

export function proposeUpdatePackage(catalog: Catalog, command: UpdatePackage, requester: Requester): Proposal {
  const row = admitPackage(catalog, command.packageId, requester);
  const manifest = readManifest({ ...row.manifest, ...command.patch });
  if (manifest.id !== command.packageId)
    throw new Refusal('VALIDATION_ERROR', 'The id of a package cannot be changed.');
  const packageEvents = installation(catalog, manifest);
  const credentials = credentialsInManifests(catalog, packageEvents);
  return { changes: [], packageEvents, credentials, losses: 'ignore', package: row };
}
