import { type BodyCopy, type CatalogEvent, isChangeEvent, isItemEvent } from '@metaledger/catalog';
import { refOf } from '@metaledger/model';

/** What one event says of an item, as far as an erasure cares. */
export interface Mention extends Omit<BodyCopy, 'isOwn' | 'isErased' | 'quotes'> {
  isResolution?: boolean;
  /** Set for the version with which an item took this name, or gave it up. */
  move?: 'arrives' | 'leaves';
  /** The name that a change request gives the item. */
  alias?: string;
}

export function mentionIn(event: CatalogEvent, name: string, seq: number): Mention | undefined {
  if (!('name' in event) || event.name !== name) return undefined;
  const place = { ref: refOf(event), seq, hash: 'hash' in event ? event.hash : undefined };
  if (isItemEvent(event)) {
    const move = event.renamedTo !== undefined ? 'leaves' : event.renamedFrom === undefined ? undefined : 'arrives';
    return { ...place, version: event.version, move };
  }
  if (!isChangeEvent(event)) return place.hash === undefined ? undefined : place;
  const change = { change: event.change, changeOrganizationId: event.changeOrganizationId };
  const alias = event.event === 'ChangeRenamed' ? event.renames.find(({ part }) => !part)?.to : undefined;
  return (place.hash ?? alias) === undefined
    ? undefined
    : { ...place, change, alias, isResolution: event.event === 'ChangeResolved' };
}
