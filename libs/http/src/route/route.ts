import { applyDecorators, Controller } from '@nestjs/common';
import type { Permission } from '@metaledger/catalog';
import type { RefusedTarget } from '@metaledger/ledger';
import { API } from '../openapi/api';
import { described } from '../openapi/described';

export interface Requirement {
  permission: Permission | 'any role' | 'no token';
  /** For a write: the command under which a refusal by role goes on record. */
  command?: string;
  /** What the body says that the command is about, for that record. */
  targetIn?: (body: unknown) => RefusedTarget;
}

export interface ReplySpec {
  status?: 200 | 201;
  /** Whether the reply goes inside `{success, data}`. */
  wrapped?: boolean;
}

/** What a route's decorators say of it. */
export interface Route {
  readonly operationId?: string;
  readonly requirement?: Requirement;
  /** Set if it has an `@Input`, which judges its query. */
  readonly hasInput?: boolean;
  readonly reply?: ReplySpec;
  /** The headers of preconditions that it honours. */
  readonly honours?: readonly string[];
}

const routes = new WeakMap<object, Route>();

export const routeOf = (handler: object): Route => routes.get(handler) ?? {};

/** A decorator that adds to what is known of a route. */
export const declaring =
  (more: Route): MethodDecorator =>
  (_controller, _method, { value: handler }: PropertyDescriptor) => {
    routes.set(handler as object, { ...routeOf(handler as object), ...more });
  };

/** A controller below `/api/v1`. The OpenAPI document lists its routes under `tag`. */
export const ApiController = (tag: string, path = ''): ClassDecorator =>
  applyDecorators(
    Controller(`${API}/${path}`),
    described(({ ApiTags }) => [ApiTags(tag)]),
  );

/** Names a route, for the OpenAPI document and for the metrics. */
export const Operation = (operationId: string, summary: string): MethodDecorator =>
  applyDecorators(
    declaring({ operationId }),
    described(({ ApiOperation }) => [ApiOperation({ operationId, summary })]),
  );
