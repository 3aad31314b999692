import { applyDecorators, createParamDecorator, type Type } from '@nestjs/common';
import type { ApiBodyOptions } from '@nestjs/swagger';
import type { z } from 'zod';
import type { Caller, Precondition } from '@metaledger/catalog';
import { ownJson, type WriteOptions } from '@metaledger/requests';
import { MinSeqQuery } from '../dto/common.dto';
import { assertKnownKeys, keysOf, validBody, validQuery } from '../dto/validation';
import { type HttpRequest, isRead, requestOf } from '../exchange/messages';
import { RequestContext } from '../exchange/request-context';
import { ApiErrors, apiSchemaOf, described } from '../openapi/described';
import { declaring } from '../route/route';
import { preconditionOf } from './preconditions';
import { BODY_LIMITS, type BodyLimit, readBody } from './read-body';

/** All that a route's method is given. Every service method takes the caller and a request. */
export interface Call<Request = unknown, Body = undefined> {
  caller: Caller;
  /** The parameters of the path and of the query, and the options that come from headers. */
  request: Request & Pick<WriteOptions, 'organizationId' | 'requestId'> & Precondition;
  body: Body;
}

/** Parameters of a path. */
export type Path<Name extends string> = Record<Name, string>;

interface Expected {
  query?: Type<object>;
  /** Set if the route reads the query's other parameters itself. */
  isQueryOpen?: boolean;
  /** Set for a read whose answer would mislead if a parameter were passed over. Every read for auditors is one. */
  isQueryStrict?: boolean;
  body?: ExpectedBody;
}

interface ExpectedBody {
  limit: BodyLimit;
  parse: (bytes: Buffer) => unknown;
  describe: () => ApiBodyOptions;
}

/** A small body, validated by a DTO class. None at all counts as `{}`. `/docs` offers the example. */
export const jsonBody = (
  dto: Type<object>,
  example: object,
  { required = false, parse = ownJson } = {},
): ExpectedBody => ({
  limit: BODY_LIMITS.command,
  parse: (bytes) => validBody(dto, bytes.length > 0 ? parse(bytes) : {}),
  describe: () => ({ type: dto, required, examples: { example: { value: example } } }),
});

/** A document as bytes. Its service parses and judges it, so `schema` only describes it. */
export const bytesBody = (schema: z.ZodType, limit: keyof typeof BODY_LIMITS, example: object): ExpectedBody => ({
  limit: BODY_LIMITS[limit],
  parse: (bytes) => bytes,
  describe: () => ({ schema: apiSchemaOf(schema), examples: { example: { value: example } } }),
});

/** The one parameter of a route's method: a `Call`, whose query and body have been validated. */
export const Input =
  (expected: Expected = {}): ParameterDecorator =>
  (controller, method = '', index) => {
    ReadBy(readerOf(expected))(controller, method, index);
    describing(expected)(controller, method, Object.getOwnPropertyDescriptor(controller, method));
  };

type Reader = (request: HttpRequest) => Call<unknown, unknown> | Promise<Call<unknown, unknown>>;

const ReadBy = createParamDecorator((read: Reader, context) => read(requestOf(context)));

const FOR_AUDITORS = ['audit', 'audit-all', 'history'];

function readerOf({ query: dto = MinSeqQuery, isQueryOpen, isQueryStrict, body }: Expected): Reader {
  const known = [...keysOf(dto), ...keysOf(MinSeqQuery)];
  let noQuery: object | undefined;
  return (http) => {
    const { caller, organizationId, requestId, query, route } = RequestContext.of(http);
    if (!caller) throw new Error('A route with @Input needs @Requires.');
    const reads = isRead(http);
    // Ignoring a parameter could change the meaning of a write. Of most reads, that holds only for their view.
    const isStrict = !reads || isQueryStrict === true || FOR_AUDITORS.includes(route?.requirement?.permission ?? '');
    if (query && !isQueryOpen)
      assertKnownKeys(
        [...query.keys()].filter((key) => isStrict || key === 'change' || key === 'at'),
        known,
        'query',
      );
    const options = reads ? { organizationId } : { organizationId, requestId, ...preconditionOf(http, route) };
    const valid = query ? validQuery(dto, query) : (noQuery ??= validQuery(dto, new URLSearchParams()));
    const request = Object.assign(options, valid, http.params);
    if (!body) return { caller, request, body: undefined };
    return readBody(http, body.limit).then((bytes) => ({ caller, request, body: body.parse(bytes) }));
  };
}

const describing = ({ query, body }: Expected): ReturnType<typeof applyDecorators> =>
  applyDecorators(
    declaring({ hasInput: true }),
    described(({ ApiBody, ApiQuery }) => [
      ...(query ? [ApiQuery({ type: query })] : []),
      ...(body ? [ApiBody(body.describe())] : []),
    ]),
    ApiErrors(
      ...(query && keysOf(query).includes('change') ? (['RESOURCE_NOT_FOUND', 'RESOURCE_CONFLICT'] as const) : []),
    ),
    ApiErrors(...(body ? (['PAYLOAD_TOO_LARGE'] as const) : [])),
  );
