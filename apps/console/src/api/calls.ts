import type { paths } from '@metaledger/openapi';
import type { ReplyTo } from './replies';

export type Method = 'get' | 'put' | 'post' | 'patch' | 'delete';
export type Query<Name extends PropertyKey = string> = Partial<Record<Name, string | number | boolean | null>>;

interface Options<Path = object, Name extends PropertyKey = string> {
  path?: Path;
  /** Only the names are typed. Many values come from the URL, and the server checks them. */
  query?: Query<Name>;
  /** A string is sent as it is. */
  body?: unknown;
  organization?: string;
  /** The hash of the body to replace, or null if there must be none. */
  replaces?: string | null;
}

/** A request as plain data, so that it can be a cache key, or be sent first as a dry run. */
export interface Call<Reply = unknown> extends Options {
  method: Method;
  route: string;
  /** Never set. It only carries the type of the reply. */
  reply?: Reply;
}

/** The operations that use a method, by their path after `/api/v1`. */
type Routes<M extends Method> = {
  [P in keyof paths as paths[P][M] extends object ? (P extends `/api/v1${infer R}` ? R : never) : never]: paths[P][M];
};

type OptionsFor<Operation> = Operation extends { parameters: { path: infer Path; query?: infer Names } }
  ? [Options<Path, keyof Names> & { path: Path }]
  : [Options<never, Operation extends { parameters: { query?: infer Names } } ? keyof Names : never>?];

const callBy =
  <M extends Method>(method: M) =>
  <R extends keyof Routes<M> & string>(route: R, ...given: OptionsFor<Routes<M>[R]>): Call<ReplyTo<Routes<M>[R]>> => {
    const [options] = given as [Options?];
    // Callers pass whole items as the path. Their other keys must stay out of the cache key.
    const path = Object.entries(options?.path ?? {}).filter(([name]) => route.includes(`{${name}}`));
    return { ...options, method, route, path: Object.fromEntries(path) };
  };

/** Describes a call. `send` and `useReply` make it. */
export const api = {
  get: callBy('get'),
  put: callBy('put'),
  post: callBy('post'),
  patch: callBy('patch'),
  delete: callBy('delete'),
};

export function withQuery<Reply>(call: Call<Reply>, query: Query): Call<Reply> {
  return { ...call, query: { ...call.query, ...query } };
}

export function queryString(query: Query): string {
  const given = Object.entries(query).filter(([, value]) => (value ?? '') !== '' && value !== false);
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
}
