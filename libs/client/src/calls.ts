import type { paths } from '#openapi';
import type { ItemBody, ReplyTo } from './replies';

export type Method = 'get' | 'put' | 'post' | 'patch' | 'delete';
export type Query = Record<string, string | number | boolean | readonly string[] | null | undefined>;

export interface Preconditions {
  /** The organization to act in, in place of the client's. */
  organization?: string;
  /** The hash of the body or the version of the record to replace, or null if there must be none. */
  replaces?: string | null;
}

/** A request as plain data, so that it can be a cache key, or be sent first as a dry run. */
export interface Call<Reply = unknown> extends Preconditions {
  method: Method;
  route: string;
  path?: Record<string, string>;
  query?: Query;
  body?: unknown;
  /** Never set. It only carries the type of the reply. */
  reply?: Reply;
}

/** The operations that use a method, by their path after `/api/v1`. */
export type Routes<M extends Method> = { [Each in Method]: RoutesOf<Each> }[M];

type RoutesOf<M extends Method> = {
  [P in keyof paths as paths[P][M] extends object ? (P extends `/api/v1${infer R}` ? R : never) : never]: paths[P][M];
};

type Nullable<Values> = { [Name in keyof Values]: Values[Name] | null };

/** Under `/data`, any other parameter is a field to filter by. */
type Filters<Operation> = Operation extends { parameters: { path: { object: string } } } ? Query : unknown;

/** A body that is saved may leave out what its path gives. */
type BodyFor<Route, Type, Body> = Route extends '/meta/{type}/{name}' ? Partial<ItemBody<Type & string>> : Body;

interface Options<Operation, Route, Type> extends Preconditions {
  query?: Operation extends { parameters: { query?: infer Values } } ? Nullable<Values> & Filters<Operation> : never;
  /** A string is sent as it is. */
  body?: Operation extends { requestBody?: { content: { 'application/json': infer Body } } }
    ? BodyFor<Route, Type, Body> | string
    : never;
}

export type OptionsFor<Operation, Route, Type> = Operation extends { parameters: { path: infer Path } }
  ? [Options<Operation, Route, NoInfer<Type>> & { path: Path & { type?: Type } }]
  : [Options<Operation, Route, Type>?];

export type Describe<M extends Method> = <R extends keyof Routes<M> & string, const Type extends string = string>(
  route: R,
  ...options: OptionsFor<Routes<M>[R], R, Type>
) => Call<ReplyTo<Routes<M>[R], Type>>;

const describe =
  <M extends Method>(method: M): Describe<M> =>
  (route, ...given) => {
    const [options] = given as [Partial<Call<never>>?];
    // A whole item may be given as the path. Its other keys must stay out of a cache key.
    const path = Object.entries(options?.path ?? {}).filter(([name]) => route.includes(`{${name}}`));
    return { ...options, method, route, path: Object.fromEntries(path) };
  };

/** Describes a call without making it. */
export const api: { [M in Method]: Describe<M> } = {
  get: describe('get'),
  put: describe('put'),
  post: describe('post'),
  patch: describe('patch'),
  delete: describe('delete'),
};

export function withQuery<Reply>(call: Call<Reply>, query: Query): Call<Reply> {
  return { ...call, query: { ...call.query, ...query } };
}
