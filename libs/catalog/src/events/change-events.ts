import type { ItemRef } from '../item-ref';
import type { KeptRename } from '../renames/renames';
import type { Reclaimed } from './rename-events';

/** A change request's identity. Names are per organization. */
export interface ChangeId {
  readonly change: string;
  /** The organization that it was opened in. An event's `organizationId` is that of its item. */
  readonly changeOrganizationId?: string;
}

/** A body of an item in a change request. With no `hash`, the item does not exist. */
interface ItemBody extends ItemRef {
  hash?: string;
  packageId?: string;
}

export interface ChangeEnding extends ChangeId {
  event: 'ChangeMerged' | 'ChangeClosed';
  digest: string;
  authors: readonly string[];
  approvers: readonly string[];
  itemCount: number;
}

/** Whatever people write is in a body, which a `hash` names, and never in the event itself. */
export type ChangeEvent =
  | (ChangeId & { event: 'ChangeOpened' | 'ChangeCommented'; hash: string })
  | (ChangeId & ItemBody & { event: 'ChangeEditStarted' })
  | (ChangeId & ItemBody & { event: 'ChangeEdited'; command: string; reclaimed?: Reclaimed })
  | (ChangeId & ItemRef & { event: 'ChangeResolved'; hash: string })
  | (ChangeId & ItemRef & { event: 'ChangeItemDropped' })
  | (ChangeId & ItemRef & { event: 'ChangeRenamed'; renames: readonly Omit<KeptRename, keyof ItemRef>[] })
  | (ChangeId & { event: 'ChangeApproved'; digest: string; hash?: string })
  | ChangeEnding;

export const changeKey = ({ change, changeOrganizationId = '' }: ChangeId): string =>
  `${change}/${changeOrganizationId}`;

export const isEnding = (event: ChangeEvent): event is ChangeEnding =>
  event.event === 'ChangeMerged' || event.event === 'ChangeClosed';

/** The type of the bodies that are not items: titles, comments and resolutions. */
export const NOTE = '_note';

export const bodyTypeOf = (event: ChangeEvent): string =>
  event.event === 'ChangeEditStarted' || event.event === 'ChangeEdited' ? event.type : NOTE;
