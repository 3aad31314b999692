import type { Identities, ItemRef } from '@metaledger/model';
import type { Rename } from '../identity/renames';
import type { Outcome } from '../organizations/outcome';

/** A change request's identity. Names are per organization. */
export interface ChangeId {
  readonly change: string;
  /** The organization that it was opened in. An event's `organizationId` is that of its item. */
  readonly changeOrganizationId?: string;
}

/** A rename in a change request, with what it found when it was asked for. */
export interface KeptRename extends Rename {
  /** Set if the change request has removed what has the new name. */
  readonly replaces?: true;
  /** Set if it renames a deleted item, which the change request restores. */
  readonly revives?: true;
}

/** What an edit in a change request says beyond its body. */
interface Edited {
  event: 'ChangeEdited';
  command: string;
  /** The identities that a rollback or an export gives the item and its parts, and that no rename would. */
  identities?: Identities;
  /** The same, as version 0.2.0 wrote it. */
  reclaimed?: { table?: string; columns?: Readonly<Record<string, string>> };
  /** For a new copy, the hash of the environment's body that it started from. */
  copiedFrom?: string;
}

/** A body of an item in a change request. With no `hash`, the item does not exist. */
interface ItemBody extends ItemRef {
  hash?: string;
  packageId?: string;
}

/** Set on the events of an export's apply. */
interface FromExport {
  exported?: true;
}

export interface ChangeEnding extends ChangeId {
  event: 'ChangeMerged' | 'ChangeClosed';
  digest: string;
  authors: readonly string[];
  approvers: readonly string[];
  itemCount: number;
  /** What its merge did to organizations' items. */
  organizations?: readonly Outcome[];
}

/** Whatever people write is in a body, which a `hash` names, and never in the event itself. */
export type ChangeEvent =
  | (ChangeId & { event: 'ChangeOpened' | 'ChangeCommented'; hash: string })
  | (ChangeId & ItemBody & { event: 'ChangeEditStarted' })
  | (ChangeId & ItemBody & Edited & FromExport)
  | (ChangeId & ItemRef & { event: 'ChangeResolved'; hash: string })
  | (ChangeId & ItemRef & { event: 'ChangeItemDropped' })
  | (ChangeId & ItemRef & FromExport & { event: 'ChangeRenamed'; renames: readonly Omit<KeptRename, keyof ItemRef>[] })
  | (ChangeId & { event: 'ChangeApproved'; digest: string; hash?: string })
  | ChangeEnding;

export const changeKey = ({ change, changeOrganizationId = '' }: ChangeId): string =>
  `${change}/${changeOrganizationId}`;

export const isEnding = (event: ChangeEvent): event is ChangeEnding =>
  event.event === 'ChangeMerged' || event.event === 'ChangeClosed';

/** The type of the bodies that are not items: titles, comments and resolutions. */
export const NOTE = '_note';
