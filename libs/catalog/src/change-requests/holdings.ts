import { sameJson } from '@metaledger/json';
import { Definition, type ItemRef, type Manifest } from '@metaledger/model';
import { type PackageEvent, storedPackageOf } from '../packages/package';
import type { Catalog } from '../state/catalog';
import { activePackageOf } from '../state/slot';
import type { Holding } from './change-request-state';

/** In a change request a package is edited like an item of this type, whose body is a `PackageState`. */
export const PACKAGE = '_package';

export interface PackageState {
  manifest: Manifest;
  enabled: boolean;
}

export const stateIn = ({ definition }: Holding): PackageState | undefined =>
  definition?.body as PackageState | undefined;

export function holdingOf(catalog: Catalog, ref: ItemRef): Holding {
  if (ref.type !== PACKAGE) {
    const slot = catalog.slot(ref);
    return { definition: slot?.active, packageId: activePackageOf(slot) };
  }
  const row = storedPackageOf(catalog, ref.name);
  const state = row && { manifest: row.manifest, enabled: row.enabled };
  return { definition: state && Definition.of(catalog.types.forStored(PACKAGE), state) };
}

export const isSameHolding = (left: Holding, right: Holding): boolean =>
  left.packageId === right.packageId && (left.definition?.sameAs(right.definition) ?? !right.definition);

/** The events that take a package from one state to another. */
export function packageEventsBetween(packageId: string, before: Holding, after: Holding): PackageEvent[] {
  const [was, is] = [stateIn(before), stateIn(after)];
  const events: PackageEvent[] = [];
  if (is && !sameJson(was?.manifest, is.manifest))
    events.push({ event: was ? 'PackageUpdated' : 'PackageInstalled', packageId, manifest: is.manifest });
  if (is && is.enabled !== (was?.enabled ?? true))
    events.push({ event: is.enabled ? 'PackageEnabled' : 'PackageDisabled', packageId });
  return events;
}
