import { type Caller, demand, type Requester } from '../access/caller';
import type { Catalog } from '../state/catalog';
import { activeIn } from './members';
import { type PackageEvent, packageOf } from './package';
import { admitPackage, changingPackages, type PackageProposal } from './package-proposal';

export interface SwitchPackage {
  kind: 'enablePackage' | 'disablePackage';
  packageId: string;
}

export function proposeSwitchPackage(catalog: Catalog, command: SwitchPackage, requester: Requester): PackageProposal {
  const row = admitPackage(catalog, command.packageId, requester);
  const packageEvents = switching(catalog, command.packageId, command.kind === 'enablePackage', requester.caller);
  return { ...changingPackages(catalog, packageEvents), result: row };
}

export function switching(catalog: Catalog, packageId: string, enabled: boolean, caller: Caller): PackageEvent[] {
  if ((packageOf(catalog, packageId)?.enabled ?? true) === enabled) return [];
  // It would take a datasource out of the lists, or put one back.
  if (activeIn(catalog, packageId).some(({ active }) => active?.type.isRestricted))
    demand(caller, 'change-datasources');
  return [{ event: enabled ? 'PackageEnabled' : 'PackageDisabled', packageId }];
}
