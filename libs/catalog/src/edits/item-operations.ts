import type { AnyEvent } from '../state/event-kind';
import { isItemEvent, type ItemEvent } from './item-events';

export const changesActive = (event: ItemEvent): boolean =>
  event.event !== 'DraftSaved' && event.event !== 'DraftDiscarded';

export const changesDraft = (event: ItemEvent): boolean => !changesActive(event) || event.event === 'ItemPublished';

export type ItemOperation = 'create' | 'update' | 'rename' | 'publish' | 'revert' | 'delete' | 'discard';

export function operationOf(event: ItemEvent): ItemOperation {
  switch (event.event) {
    case 'ItemSaved':
    case 'DraftSaved':
      if (event.renamedFrom ?? event.renamedParts) return 'rename';
      return event.parentHash === undefined ? 'create' : 'update';
    case 'ItemPublished':
      return 'publish';
    case 'ItemRestored':
      return 'revert';
    case 'ItemDeleted':
      return event.renamedTo === undefined ? 'delete' : 'rename';
    case 'DraftDiscarded':
      return 'discard';
  }
}

/** The hash of the body that an event writes. */
export const bodyHashOf = (event: ItemEvent): string | undefined =>
  event.event === 'ItemDeleted' || event.event === 'DraftDiscarded' ? undefined : event.hash;

/** A draft that a rename or an upgrade has only carried along is no part of what a command is said to do. */
export const isCarriedDraft = (event: AnyEvent): boolean =>
  isItemEvent(event) &&
  event.follows === true &&
  (event.event === 'DraftDiscarded' || (event.event === 'DraftSaved' && event.draftedBy !== undefined));
