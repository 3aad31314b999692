import type { PackageEvent } from '../events/events';
import type { Manifest } from '../input/manifest';

export interface Package {
  readonly manifest: Manifest;
  readonly enabled: boolean;
  /** False for a package that comes from code. */
  readonly writable: boolean;
  readonly installedAt?: string;
  readonly updatedAt?: string;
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
