import type { components, operations } from '#openapi';

/** The named schemas of the OpenAPI document, such as `Schemas['Commit']`. */
export type Schemas = components['schemas'];

type Success<Body> = { responses: { 200: Body } } | { responses: { 201: Body } };
type Unwrapped<Body> = Body extends { success: true; data: infer Data } ? Data : Body;

/** A reply about items has a form for each built-in type, and one for all other types. */
type FormFor<Body, Type> = Body extends { type: Type } ? Body : never;
type OpenForm<Body> = Body extends { type: infer Type } ? (string extends Type ? Body : never) : Body;
type Narrowed<Body, Type> = string extends Type
  ? OpenForm<Body>
  : [FormFor<Body, Type>] extends [never]
    ? OpenForm<Body>
    : FormFor<Body, Type>;

/** What an operation answers, without the `{ success, data }` that some routes put around it. */
export type ReplyTo<Operation, Type = string> =
  Operation extends Success<{ content: { 'application/json': infer Body } }> ? Narrowed<Unwrapped<Body>, Type> : never;

/** The reply of an operation, by its id. */
export type Reply<Id extends keyof operations, Type = string> = ReplyTo<operations[Id], Type>;

/** The body of a served item, such as `ItemBody<'object'>`. */
export type ItemBody<Type extends string = string> = Reply<'getItem', Type> extends { item: infer Body } ? Body : never;

export type ErrorReply = Schemas['Error'];
export type ErrorCode = ErrorReply['code'];
export type Finding = Schemas['Finding'];
