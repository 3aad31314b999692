import { applyDecorators, createParamDecorator, type PipeTransform, SetMetadata, type Type } from '@nestjs/common';
import { ApiBody, ApiParam, ApiQuery } from '@nestjs/swagger';
import type { z } from 'zod';
import type { Caller, Precondition } from '@metaledger/catalog';
import { ownJson, type WriteOptions } from '@metaledger/common';
import { BODY_LIMITS, ReadBodyPipe } from './body/read-body.pipe';
import { BodyPipe, keysOf, QueryPipe } from './dto/dto.pipes';
import { preconditionOf } from './etags';
import { ApiErrors, apiSchemaOf } from './openapi';
import { type HttpRequest, isRead, requestOf } from './platform';
import { RequestContext } from './request-context';

/** Parameter decorators. Use them in place of Nest's `@Param`, `@Query` and `@Body`, which a host's pipes and parsers change. */

export const QUERY_DTO = Symbol('query DTO');

type Reader = (request: HttpRequest) => unknown;

// A host's global pipes run before ours. They are shown a function, which they pass on, and our first pipe calls it.
const Deferred = createParamDecorator((read: Reader, context) => () => read(requestOf(context)));
const UNWRAP: PipeTransform = { transform: (read: () => unknown) => read() };

interface Parameter {
  read: Reader;
  pipes?: (PipeTransform | Type<PipeTransform>)[];
  /** What the parameter adds to its route. */
  route?: MethodDecorator[];
}

/** Makes a parameter decorator. `define` is given the parameter's declared class. */
export const requestParam =
  (define: (declared: Type<object>) => Parameter): ParameterDecorator =>
  (controller, method = '', index) => {
    const types = Reflect.getMetadata('design:paramtypes', controller, method) as Type<object>[];
    const { read, pipes = [], route = [] } = define(types[index] ?? Object);
    // A host's ValidationPipe would judge by this.
    types[index] = Object;
    Deferred(read, UNWRAP, ...pipes)(controller, method, index);
    applyDecorators(...route)(controller, method, Object.getOwnPropertyDescriptor(controller, method));
  };

/** The caller, and the options that come from headers. Every service method takes both. */
export interface Call {
  caller: Caller;
  options: WriteOptions & Precondition;
}

export const Context = (): ParameterDecorator =>
  requestParam(() => ({
    read(request) {
      const { caller, organizationId, requestId } = RequestContext.of(request);
      if (isRead(request)) return { caller, options: { organizationId } };
      const { ifMatch, createOnly } = preconditionOf(request);
      return { caller, options: { organizationId, requestId, ifMatch, createOnly } };
    },
  }));

const apiParam = (name: string, example?: string): MethodDecorator => ApiParam({ name, type: String, example });

export const PathParam = (name: string, example?: string): ParameterDecorator =>
  requestParam(() => ({ read: ({ params }) => params[name], route: [apiParam(name, example)] }));

/** The `:type` and `:name` of the path. */
export const ItemParam = (): ParameterDecorator =>
  requestParam(() => ({
    read: ({ params: { type, name } }) => ({ type, name }),
    route: [apiParam('type', 'object'), apiParam('name', 'note')],
  }));

/** The query, validated by the parameter's DTO class. */
export const ValidQuery = (): ParameterDecorator =>
  requestParam((dto) => ({
    read: (request) => RequestContext.of(request).query,
    pipes: [new QueryPipe(dto)],
    route: [
      SetMetadata(QUERY_DTO, dto),
      ApiQuery({ type: dto }),
      ...(keysOf(dto).includes('change') ? [ApiErrors('RESOURCE_NOT_FOUND', 'RESOURCE_CONFLICT')] : []),
    ],
  }));

/** A small body, validated by the parameter's DTO class. None at all counts as `{}`. `/docs` offers the example. */
export const ValidBody = (example: object, { required = false, parse = ownJson } = {}): ParameterDecorator =>
  requestParam((dto) => ({
    read: (request) => ({ request, limit: BODY_LIMITS.command }),
    pipes: [ReadBodyPipe, { transform: (bytes: Buffer) => (bytes.length > 0 ? parse(bytes) : {}) }, new BodyPipe(dto)],
    route: [
      ApiErrors('PAYLOAD_TOO_LARGE'),
      ApiBody({ type: dto, required, examples: { example: { value: example } } }),
    ],
  }));

/** A document as bytes. Its service parses and judges it, so `schema` only describes it. */
export const BodyBytes = (schema: z.ZodType, limit: keyof typeof BODY_LIMITS, example: object): ParameterDecorator =>
  requestParam(() => ({
    read: (request) => ({ request, limit: BODY_LIMITS[limit] }),
    pipes: [ReadBodyPipe],
    route: [
      ApiErrors('PAYLOAD_TOO_LARGE'),
      ApiBody({ schema: apiSchemaOf(schema), examples: { example: { value: example } } }),
    ],
  }));
