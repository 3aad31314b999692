import { api } from '../api/calls';
import type { Item, ItemRef, MetadataType } from '../api/replies';
import { useTypes } from '../state/lookups';
import { useScope } from '../state/scope';
import { type Result, useReply } from '../state/use-reply';

/** An item as the caller sees it, with what the caller may do to it. */
export interface ItemState {
  /** Its organization is the one that writes go to. */
  ref: ItemRef & { organizationId?: string };
  type?: MetadataType;
  active?: Item;
  draft?: Item;
  /** Why nothing is served under this name. */
  absence?: string;
  renamedTo?: string;
  mayDraft: boolean;
  /** Inside a change, an author may do what only a publisher may do outside. */
  mayPublish: boolean;
}

export function useItem(item: ItemRef): Result<ItemState> {
  const { change, view, me, organization, may, mayNow } = useScope();
  const types = useTypes();
  const type = types.data?.entries.find((entry) => entry.type === item.type);
  const active = useReply(api.get('/meta/{type}/{name}', { path: item, query: view }));
  const draft = useReply(
    change === undefined &&
      mayNow('draft') &&
      api.get('/meta/{type}/{name}', { path: item, query: { state: 'draft' } }),
  );
  const reads = [types, active, draft];
  const pending = reads.some((read) => read.pending);
  const error = reads.find((read) => read.error && !read.error.isNotFound)?.error;

  const organizationId = type?.allowOrgOverride ? organization : undefined;
  const withinReach =
    type?.allowRuntimeCreate === true &&
    (item.type !== 'datasource' || may('change-datasources')) &&
    (me.organizationId === undefined || type.allowOrgOverride);
  const state: ItemState = {
    ref: { type: item.type, name: item.name, organizationId },
    type,
    active: active.data,
    draft: draft.data,
    absence: active.error?.message,
    renamedTo: active.error?.renamedTo,
    mayDraft: withinReach && mayNow('draft'),
    mayPublish: withinReach && mayNow(change === undefined ? 'publish' : 'draft'),
  };
  return {
    data: pending || error ? undefined : state,
    error,
    pending,
    reload: () => reads.forEach((read) => read.reload()),
  };
}
