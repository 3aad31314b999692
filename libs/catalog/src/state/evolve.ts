import type { Definition } from '../definition';
import { refOf } from '../item-ref';
import type { Catalog, Package } from './catalog';
import { type Fact, isItemEvent, type ItemEvent, type PackageEvent } from './events';
import type { Slot, Stamp } from './slot';

/** Applies what happened. It never judges: the log is the truth. */
export function evolve(catalog: Catalog, { event, definition }: Fact, stamp: Stamp): void {
  if (isItemEvent(event)) {
    const slot = catalog.slot(event) ?? { ref: refOf(event), version: 0, activeVersion: 0 };
    catalog.put(evolveSlot(slot, event, definition, stamp));
  } else if ('packageId' in event) {
    catalog.putPackage(event.packageId, evolvePackage(catalog.storedPackage(event.packageId), event, stamp.ts));
  }
}

function evolveSlot(slot: Slot, event: ItemEvent, definition: Definition | undefined, { ts, actor }: Stamp): Slot {
  const { version, packageId } = event;
  const { ref, draft } = slot;
  switch (event.event) {
    case 'ItemSaved':
    case 'ItemRestored':
    case 'ItemDeleted':
      return { ref, version, activeVersion: version, active: definition, packageId, draft };
    case 'ItemPublished':
      return { ref, version, activeVersion: version, active: definition, packageId, draft: undefined };
    case 'DraftSaved':
      return {
        ...slot,
        version,
        draft: definition && { definition, baseHash: event.baseHash, packageId, move: event.move, ts, actor },
      };
    case 'DraftDiscarded':
      return { ...slot, version, draft: undefined };
  }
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
