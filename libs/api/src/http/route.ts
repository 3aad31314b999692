import type { Caller, Permission, Precondition } from '@metaledger/catalog';
import type { Target } from '@metaledger/ledger';
import type { WriteOptions } from '@metaledger/service';
import { Delete, Get, Patch, Post, Put, Req, Res, SetMetadata } from '@nestjs/common';
import type { z } from 'zod';
import type { BodyLimit } from './body-reader';
import type { Dto } from './dto';
import type { ErrorCode } from './errors';
import type { HttpRequest, HttpResponse } from './platform';

/** One route, said once: the guard, the validation and the OpenAPI document are all derived from it. */
export interface RouteSpec {
  method: keyof typeof VERBS;
  path: string;
  /** Other paths that answer the same. */
  aliases?: string[];
  /** OpenAPI's operation id. Generated clients depend on it. */
  id: string;
  summary: string;
  /** The least that any use of the route needs. The service decides on what a command really changes. */
  needs: Permission | 'a caller' | 'nothing';
  /** The name under which a refusal by role goes on record. */
  command?: string;
  query?: Dto;
  /** An envelope to validate, or a document, which the handler gets as bytes. */
  body?: Dto | { schema: z.ZodType; limit: BodyLimit };
  reply: z.ZodType | { contentType: string };
  status?: 201;
  /** Whether the reply goes inside `{success, data}`. */
  wrapped?: true;
  /** Whether it takes `If-Match` and `If-None-Match`. */
  conditional?: true;
  /** Whether it replaces nothing under `If-None-Match: *`. */
  creates?: true;
  /** The target that a body names, for the record of a refusal by role. */
  targetIn?: (body: unknown) => Target;
  errors?: readonly ErrorCode[];
}

/** What a handler is given. */
export interface Call<Params extends string = never, Query = object, Body = Buffer> {
  caller: Caller;
  params: Record<Params, string>;
  query: Query;
  body: Body;
  /** What the service takes on any call, gathered from the headers, the query and the envelope. */
  options: WriteOptions & Precondition;
  request: HttpRequest;
  response: HttpResponse;
}

export type Handler = (call: Call<string, object, unknown>) => unknown;

/** A controller. Its routes are answered through its `responder`. */
export interface Responding {
  responder: {
    respond(spec: RouteSpec, request: HttpRequest, response: HttpResponse, handler: Handler): Promise<void>;
  };
}

const ROUTE = Symbol('route');

const VERBS = { GET: Get, PUT: Put, POST: Post, PATCH: Patch, DELETE: Delete };

/**
 * Declares a route. The method takes a `Call` and returns its reply. Parameters and replies do not pass through Nest's
 * pipes and serializers, so a host's global ones cannot change what this API accepts or answers.
 */
export function Route(spec: RouteSpec): MethodDecorator {
  return (prototype, key, descriptor: PropertyDescriptor) => {
    const handler = descriptor.value as Handler;
    descriptor.value = function (this: Responding, request: HttpRequest, response: HttpResponse): Promise<void> {
      return this.responder.respond(spec, request, response, handler.bind(this));
    };
    Req()(prototype, key, 0);
    Res()(prototype, key, 1);
    SetMetadata(ROUTE, spec)(prototype, key, descriptor);
    VERBS[spec.method]([spec.path, ...(spec.aliases ?? [])])(prototype, key, descriptor);
    return descriptor;
  };
}

export const specOf = (handler: object): RouteSpec | undefined =>
  Reflect.getMetadata(ROUTE, handler) as RouteSpec | undefined;

export const routesOf = (controller: { prototype: object }): RouteSpec[] =>
  Object.values(Object.getOwnPropertyDescriptors(controller.prototype)).flatMap(({ value }) =>
    typeof value === 'function' ? (specOf(value as object) ?? []) : [],
  );
