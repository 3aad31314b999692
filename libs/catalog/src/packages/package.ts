import type { Manifest } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import type { AnyEvent, EventKind, EventKinds, Fact } from '../state/event-kind';
import type { Served } from '../state/served';
import type { Stamp } from '../state/slot';
import { Table } from '../state/table';

export interface Package {
  readonly manifest: Manifest;
  readonly enabled: boolean;
  /** False for a package that comes from code. */
  readonly writable: boolean;
  readonly installedAt?: string;
  readonly updatedAt?: string;
}

export type PackageEvent =
  | { event: 'PackageInstalled' | 'PackageUpdated'; packageId: string; manifest: Manifest }
  | { event: 'PackageEnabled' | 'PackageDisabled' | 'PackageDeleted'; packageId: string };

const PACKAGES = new Table<Package>('packages');

const PACKAGE_EVENT: EventKind<PackageEvent, 'always'> = { replay: 'always', evolve: evolvePackages };

export const PACKAGE_EVENTS: EventKinds<PackageEvent> = {
  PackageInstalled: PACKAGE_EVENT,
  PackageUpdated: PACKAGE_EVENT,
  PackageEnabled: PACKAGE_EVENT,
  PackageDisabled: PACKAGE_EVENT,
  PackageDeleted: PACKAGE_EVENT,
};

export const isPackageEvent = (event: AnyEvent): event is PackageEvent => event.event in PACKAGE_EVENTS;

export const isAboutPackage = (
  event: { event?: string; packageId?: string; fromPackageId?: string },
  id: string,
): boolean => event.packageId === id || event.fromPackageId === id;

export function evolvePackages(catalog: CatalogState, { event }: Fact<PackageEvent>, { ts }: Pick<Stamp, 'ts'>): void {
  catalog.set(PACKAGES, event.packageId, evolvePackage(storedPackageOf(catalog, event.packageId), event, ts));
}

export function evolvePackage(row: Package | undefined, event: PackageEvent, ts: string): Package | undefined {
  switch (event.event) {
    case 'PackageInstalled':
      return { manifest: event.manifest, enabled: true, writable: true, installedAt: ts, updatedAt: ts };
    case 'PackageUpdated':
      return row && { ...row, manifest: event.manifest, updatedAt: ts };
    case 'PackageEnabled':
    case 'PackageDisabled':
      return row && { ...row, enabled: event.event === 'PackageEnabled', updatedAt: ts };
    case 'PackageDeleted':
      return undefined;
  }
}

export const storedPackageOf = (catalog: Catalog, id: string): Package | undefined => catalog.get(PACKAGES, id);

export function packageOf(catalog: Catalog, id: string): Package | undefined {
  const manifest = catalog.code.packages.get(id);
  return manifest ? { manifest, enabled: true, writable: false } : storedPackageOf(catalog, id);
}

export const packageIdsOf = (catalog: Catalog): string[] =>
  [...new Set([...catalog.code.packages.keys(), ...catalog.entries(PACKAGES).map(([id]) => id)])].sort();

/** The items of a disabled package still resolve references, but reads leave them out. */
export const isEnabled = (catalog: Catalog, { origin, packageId }: Pick<Served, 'origin' | 'packageId'>): boolean =>
  origin === 'code' || packageId === undefined || packageOf(catalog, packageId)?.enabled !== false;
