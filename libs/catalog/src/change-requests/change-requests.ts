import { quote } from '@metaledger/json';
import { isChangeName, type ItemRef, Refusal } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import type { AnyEvent, EventKind, EventKinds, Fact } from '../state/event-kind';
import type { Stamp } from '../state/slot';
import { Table } from '../state/table';
import { type ChangeEvent, type ChangeId, changeKey, type KeptRename, NOTE } from './change-events';
import { type ChangeEdit, ChangeRequestState } from './change-request-state';

/** A change request for readers. Only its events change it. */
export type ChangeRequest = Readonly<Omit<ChangeRequestState, 'evolve' | 'edits' | 'renames'>> & {
  readonly edits: ReadonlyMap<string, ChangeEdit>;
  readonly renames: ReadonlyMap<string, readonly (KeptRename & { seq: number })[]>;
};

const REQUESTS = new Table<ChangeRequestState>('change requests', false);

const OF_NOTE: EventKind<ChangeEvent, 'open'> = { replay: 'open', evolve: evolveRequest, bodyType: () => NOTE };
const OF_ITEM: EventKind<ChangeEvent & ItemRef, 'open'> = {
  replay: 'open',
  evolve: evolveRequest,
  bodyType: ({ type }) => type,
};

export const CHANGE_EVENTS: EventKinds<ChangeEvent, 'open'> = {
  ChangeOpened: OF_NOTE,
  ChangeEditStarted: OF_ITEM,
  ChangeEdited: OF_ITEM,
  ChangeResolved: OF_NOTE,
  ChangeItemDropped: OF_NOTE,
  ChangeRenamed: OF_NOTE,
  ChangeCommented: OF_NOTE,
  ChangeApproved: OF_NOTE,
  ChangeMerged: OF_NOTE,
  ChangeClosed: OF_NOTE,
};

export const isChangeEvent = (event: AnyEvent): event is ChangeEvent => event.event in CHANGE_EVENTS;

/** A request may hold many thousands of edits, so it is changed in place. A fork first takes a copy of its own. */
function evolveRequest(
  catalog: CatalogState,
  { event, definition }: Fact<ChangeEvent>,
  { seq, ts, actor }: Stamp,
): void {
  const key = changeKey(event);
  const id = { change: event.change, changeOrganizationId: event.changeOrganizationId };
  if (!catalog.owns(REQUESTS, key))
    catalog.set(REQUESTS, key, catalog.get(REQUESTS, key)?.copy() ?? new ChangeRequestState(id, { ts, actor }));
  catalog.get(REQUESTS, key)?.evolve(event, definition, { seq, ts, actor });
}

export const changeRequestOf = (catalog: Catalog, id: ChangeId): ChangeRequest | undefined =>
  catalog.get(REQUESTS, changeKey(id));

/** Oldest first. */
export const changeRequestsOf = (catalog: Catalog): ChangeRequest[] =>
  catalog.entries(REQUESTS).map(([, request]) => request);

export const openChangeRequestsOf = (catalog: Catalog): ChangeRequest[] =>
  changeRequestsOf(catalog).filter(({ status }) => status === 'open');

export function requireChangeRequest(catalog: Catalog, id: ChangeId): ChangeRequest {
  const request = isChangeName(id.change) ? changeRequestOf(catalog, id) : undefined;
  if (!request) throw new Refusal('RESOURCE_NOT_FOUND', `There is no change ${quote(id.change)}.`);
  return request;
}

export function requireOpen(catalog: Catalog, id: ChangeId): ChangeRequest {
  const request = requireChangeRequest(catalog, id);
  if (request.status !== 'open')
    throw new Refusal('RESOURCE_CONFLICT', `The change ${quote(id.change)} is ${request.status} already.`);
  return request;
}
