import { applyDecorators, Res, SetMetadata } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { ApiErrors, apiSchemaOf } from '../openapi';
import type { HttpResponse } from '../platform';

export interface ReplySpec {
  status?: 200 | 201;
  /** Whether the reply goes inside `{success, data}`. */
  wrapped?: boolean;
}

export const REPLY = Symbol('reply');

/** A reply that writes itself, such as a stream or a page. */
export class RawReply {
  constructor(readonly write: (response: HttpResponse) => unknown) {}

  static text(contentType: string, text: string): RawReply {
    return new RawReply((response) => {
      response.header('content-type', contentType);
      response.send(text);
    });
  }
}

/** With an `@Res()` parameter, Nest sends nothing itself, so a host's interceptors cannot change the reply. */
const SentByUs: MethodDecorator = (controller, method, { value }) => {
  Res()(controller, method, (value as () => unknown).length);
};

/** What a route answers. `ReplyInterceptor` sends what its method returns. */
export function Returns(schema: z.ZodType, { status = 200, wrapped = false }: ReplySpec = {}): MethodDecorator {
  const sent = wrapped ? z.object({ success: z.literal(true), data: schema }) : schema;
  const described = ApiResponse({ status, description: 'Success', schema: apiSchemaOf(sent) });
  return applyDecorators(
    SentByUs,
    SetMetadata(REPLY, { status, wrapped }),
    described,
    ApiErrors('SERVICE_UNAVAILABLE'),
  );
}

/** The route's method returns a `RawReply`. */
export function ReturnsRaw(contentType: string): MethodDecorator {
  const content = { [contentType]: { schema: { type: 'string' } } };
  return applyDecorators(
    SentByUs,
    ApiResponse({ status: 200, description: 'Success', content }),
    ApiErrors('SERVICE_UNAVAILABLE'),
  );
}
