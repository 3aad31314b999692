import { type Caller, demand, type Requester } from '../caller';
import type { PackageEvent } from '../events/events';
import { admitPackage } from '../gate/admission';
import type { Proposal } from '../gate/proposal';
import type { Catalog } from '../state/catalog';
import { activeIn } from '../state/members';

export interface SwitchPackage {
  kind: 'enablePackage' | 'disablePackage';
  packageId: string;
}

export function proposeSwitchPackage(catalog: Catalog, command: SwitchPackage, requester: Requester): Proposal {
  const row = admitPackage(catalog, command.packageId, requester);
  const packageEvents = switching(catalog, command.packageId, command.kind === 'enablePackage', requester.caller);
  return { changes: [], packageEvents, losses: 'ignore', package: row };
}

export function switching(catalog: Catalog, packageId: string, enabled: boolean, caller: Caller): PackageEvent[] {
  if ((catalog.package(packageId)?.enabled ?? true) === enabled) return [];
  // It would take a datasource out of the lists, or put one back.
  if (activeIn(catalog, packageId).some(({ ref }) => ref.type === 'datasource')) demand(caller, 'change-datasources');
  return [{ event: enabled ? 'PackageEnabled' : 'PackageDisabled', packageId }];
}
