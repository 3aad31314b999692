import { navigate, useLocationProperty } from 'wouter/use-browser-location';
import { type Query } from '@metaledger/client';
import { filledIn } from '../api/client';
import { queryClient } from '../api/query-client';
import { type ItemRef, type Me } from '../api/replies';

export { navigate };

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

const pathOf = (segments: (string | number)[]): string => `/${segments.map(encodeURIComponent).join('/')}`;

/** The query string is inside the hash, where wouter's own hash hook does not look for it. */
function routeOf(hash = location.hash): Route {
  const [, path = '', query = ''] = /^#?([^?]*)\??(.*)$/.exec(hash) ?? [];
  return {
    path: path.split('/').filter(Boolean).map(decoded),
    params: Object.fromEntries([...new URLSearchParams(query)].filter(([, value]) => value !== '')),
  };
}

export const useRoute = (): Route => routeOf(useLocationProperty(() => location.hash));

/** The location hook for wouter. It calls `decodeURI` on the path, so `encodeURI` keeps each segment encoded. */
export function useHashPath(): [string, (path: string) => void] {
  return [encodeURI(pathOf(useRoute().path)), (path) => navigate(`#${path}`)];
}

/** A link to another view, at the same moment, and in the same change and organization. */
export function hrefTo(path: (string | number)[], params: Query = {}): string {
  const { at, org, change } = routeOf().params;
  // A change belongs to its organization, which a bound caller never leaves.
  const isBound = queryClient.getQueryData<Me>(['me'])?.organizationId !== undefined;
  const staysIn = isBound || !('org' in params) || (params.org ?? '') === (org ?? '');
  const query = new URLSearchParams(filledIn({ at, org, change: staysIn && change, ...params })).toString();
  return `#${pathOf(path)}${query && `?${query}`}`;
}

/** A link to this view, with some parameters changed. */
export const hrefWith = (params: Query): string => hrefTo(routeOf().path, { ...routeOf().params, ...params });

export const hrefToItem = ({ type, name, organizationId }: ItemRef, tab?: string, params?: Query): string =>
  hrefTo(['catalog', type, name, ...(tab ? [tab] : [])], { ...(organizationId && { org: organizationId }), ...params });

/** Runs slow work and then goes to `href`, unless the user has gone to another view meanwhile. */
export async function navigateAfter(work: () => Promise<void>, href: string): Promise<void> {
  const origin = pathOf(routeOf().path);
  await work();
  if (pathOf(routeOf().path) === origin) navigate(href);
}

/** A changed filter starts from the first page, and leaves no step in the browser's history. */
export function setFilter(params: Query): void {
  navigate(hrefWith({ ...params, page: undefined, before: undefined }), { replace: true });
}

export function wholeNumber(text: string | undefined): number | undefined {
  return text !== undefined && /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}
