import { pathOf, type Query, queryString } from '../api/client';
import type { ItemRef } from '../api/replies';
import { Store, useStore } from './store';

interface Route {
  path: string[];
  params: Partial<Record<string, string>>;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

function currentRoute(): Route {
  const [, path = '', query = ''] = /^#?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return {
    path: path.split('/').filter(Boolean).map(decoded),
    params: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value !== '')),
  };
}

const route = new Store(currentRoute());
window.addEventListener('hashchange', () => route.set(currentRoute()));

export const useRoute = (): Route => useStore(route);

/** A link to another view, at the same moment and in the same organization. */
export function hrefTo(path: (string | number)[], params: Query = {}): string {
  const { at, org } = route.value.params;
  return `#${pathOf(...path)}${queryString({ at, org, ...params })}`;
}

/** A link to this view, with some parameters changed. */
export const hrefWith = (params: Query): string => hrefTo(route.value.path, { ...route.value.params, ...params });

export const hrefToItem = ({ type, name, organizationId }: ItemRef, tab?: string, params?: Query): string =>
  hrefTo(['catalog', type, name, ...(tab ? [tab] : [])], { ...(organizationId && { org: organizationId }), ...params });

export function navigate(href: string, { replace = false } = {}): void {
  history[replace ? 'replaceState' : 'pushState'](null, '', href);
  route.set(currentRoute());
}

/** Runs slow work and then goes to `href`, unless the user has gone to another view meanwhile. */
export async function navigateAfter(work: () => Promise<void>, href: string): Promise<void> {
  const origin = pathOf(...route.value.path);
  await work();
  if (pathOf(...route.value.path) === origin) navigate(href);
}

/** A changed filter starts from the first page, and leaves no step in the browser's history. */
export function setFilter(params: Query): void {
  navigate(hrefWith({ ...params, page: undefined, before: undefined }), { replace: true });
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
