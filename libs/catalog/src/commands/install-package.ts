import { authorize, type Requester } from '../caller';
import type { PackageEvent } from '../events/events';
import { admitPackage } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import type { Manifest } from '../input/manifest';
import { quote } from '../item-ref';
import { sameJson } from '../json/json';
import { Refusal } from '../refusal';
import { credentialsInManifests } from '../rules/new-credentials';
import type { Catalog } from '../state/catalog';
import { switching } from './switch-package';

export interface InstallPackage {
  kind: 'installPackage';
  packageId: string;
  manifest: Manifest;
  overwrite?: boolean;
  enabled?: boolean;
}

export function proposeInstallPackage(catalog: Catalog, command: InstallPackage, requester: Requester): Proposal {
  const { packageId, manifest, overwrite, enabled = true } = command;
  authorize(requester.caller, 'change-packages', requester.dryRun);
  const row = catalog.package(packageId);
  if (row && !overwrite) {
    const message = `Package ${quote(packageId)} is already installed. Send "overwrite": true to replace its manifest.`;
    throw new Refusal('RESOURCE_CONFLICT', message);
  }
  if (row) admitPackage(catalog, packageId, requester);
  const disabling = enabled ? [] : switching(catalog, packageId, false, requester.caller);
  const packageEvents = [...installation(catalog, manifest), ...disabling];
  return {
    changes: [],
    packageEvents,
    credentials: credentialsInManifests(catalog, packageEvents),
    losses: 'ignore',
    package: row,
  };
}

/** The event, if any, that gives a package this manifest. */
export function installation(catalog: Catalog, manifest: Manifest): PackageEvent[] {
  const row = catalog.package(manifest.id);
  if (sameJson(row?.manifest, manifest)) return [];
  if (row?.writable === false) {
    throw new Refusal(
      'WRITABLE_PACKAGE_REQUIRED',
      `Package ${quote(manifest.id)} comes from code, so its manifest cannot be changed here.`,
    );
  }
  return [{ event: row ? 'PackageUpdated' : 'PackageInstalled', packageId: manifest.id, manifest }];
}
