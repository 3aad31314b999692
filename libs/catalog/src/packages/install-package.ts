import { quote, sameJson } from '@metaledger/json';
import { type Manifest, Refusal } from '@metaledger/model';
import { authorize, type Requester } from '../access/caller';
import type { Catalog } from '../state/catalog';
import { type PackageEvent, packageOf } from './package';
import { admitPackage, changingPackages, type PackageProposal } from './package-proposal';
import { switching } from './switch-package';

export interface InstallPackage {
  kind: 'installPackage';
  packageId: string;
  manifest: Manifest;
  overwrite?: boolean;
  enabled?: boolean;
}

export function proposeInstallPackage(
  catalog: Catalog,
  command: InstallPackage,
  requester: Requester,
): PackageProposal {
  const { packageId, manifest, overwrite, enabled = true } = command;
  authorize(requester.caller, 'change-packages', requester.dryRun);
  const row = packageOf(catalog, packageId);
  if (row && !overwrite) {
    const message = `Package ${quote(packageId)} is already installed. Send "overwrite": true to replace its manifest.`;
    throw new Refusal('RESOURCE_CONFLICT', message);
  }
  if (row) admitPackage(catalog, packageId, requester);
  const disabling = enabled ? [] : switching(catalog, packageId, false, requester.caller);
  return { ...changingPackages(catalog, [...installation(catalog, manifest), ...disabling]), result: row };
}

/** The event, if any, that gives a package this manifest. */
export function installation(catalog: Catalog, manifest: Manifest): PackageEvent[] {
  const row = packageOf(catalog, manifest.id);
  if (sameJson(row?.manifest, manifest)) return [];
  if (row?.writable === false) {
    throw new Refusal(
      'WRITABLE_PACKAGE_REQUIRED',
      `Package ${quote(manifest.id)} comes from code, so its manifest cannot be changed here.`,
    );
  }
  return [{ event: row ? 'PackageUpdated' : 'PackageInstalled', packageId: manifest.id, manifest }];
}
