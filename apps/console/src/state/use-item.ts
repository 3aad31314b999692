import { api } from '@metaledger/client';
import type { Item, ItemRef, MetadataType } from '../api/replies';
import { useTypes } from './lookups';
import { useScope } from './scope';
import { type Result, useReply } from './use-reply';

/** An item as the caller sees it, with what the caller may do to it. */
export interface ItemState {
  /** Its organization is the one that writes go to, which need not be the selected one. */
  ref: ItemRef & { organizationId?: string };
  type?: MetadataType;
  /** What the selected organization, or else the environment, is served. */
  active?: Item;
  /** The served body that an edit starts from. */
  original?: Item;
  draft?: Item;
  /** Why nothing is served under this name. */
  absence?: string;
  isErased?: boolean;
  /** It is stored, but its package is disabled. */
  isDisabled: boolean;
  renamedTo?: string;
  mayDraft: boolean;
  /** Inside a change, an author may do what only a publisher may do outside. */
  mayPublish: boolean;
}

/** Whether an organization is served the environment's item under a name where it may store its own. */
export const isInherited = ({ ref, active }: ItemState): boolean =>
  active !== undefined && active.organizationId !== ref.organizationId;

/** `found` is what the name stands for already, as the organization sees it. */
function belongsToOrganization(type: MetadataType | undefined, found: Item | undefined): boolean {
  if (!type?.allowOrgCreate) return false;
  // An organization cannot have a copy of an object, so a name that the environment uses stays the environment's.
  return type.type !== 'object' || found === undefined || found.organizationId !== undefined;
}

export function useItem(item: ItemRef): Result<ItemState> {
  const { change, view, me, organization, isInOrganizationChange, may, mayNow } = useScope();
  const types = useTypes();
  const type = types.data?.entries.find((entry) => entry.type === item.type);
  const readActive = api.get('/meta/{type}/{name}', { path: item, query: view });
  const readDraft = api.get('/meta/{type}/{name}', { path: item, query: { state: 'draft' } });
  const seesDrafts = change === undefined && mayNow('draft');
  const active = useReply(readActive);
  const draft = useReply(seesDrafts && readDraft);

  // A read in an organization lacks the environment's draft, and has that organization's fields merged in.
  const reachesEnvironment = me.organizationId === undefined && !isInOrganizationChange;
  const readsBoth = organization !== undefined && reachesEnvironment && seesDrafts && type?.allowOrgOverride === false;
  const sharedActive = useReply(readsBoth && { ...readActive, organization: undefined });
  const sharedDraft = useReply(readsBoth && { ...readDraft, organization: undefined });

  const reads = [types, active, draft, sharedActive, sharedDraft];
  const pending = reads.some((read) => read.pending);
  const error = reads.find((read) => read.error && !read.error.isNotFound && !read.error.isErased)?.error;

  const found = active.data ?? draft.data ?? sharedDraft.data;
  const organizationId = belongsToOrganization(type, found) ? organization : undefined;
  const isShared = readsBoth && organizationId === undefined;
  const served = isShared ? sharedActive.data : active.data;
  const isDisabled = active.error?.message.includes('Its package is disabled') === true;
  const withinReach =
    type?.allowRuntimeCreate === true &&
    (item.type !== 'datasource' || may('change-datasources')) &&
    (organizationId !== undefined || reachesEnvironment);
  const state: ItemState = {
    ref: { type: item.type, name: item.name, organizationId },
    type,
    active: active.data,
    // An organization's extension stands beside the environment's, so it does not start as a copy.
    original: type?.allowOrgOverride || served?.organizationId === organizationId ? served : undefined,
    draft: isShared ? sharedDraft.data : draft.data,
    absence: active.error?.message,
    isErased: active.error?.isErased,
    isDisabled,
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
