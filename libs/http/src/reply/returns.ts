import { applyDecorators, Res, SetMetadata, UseInterceptors } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import { z } from 'zod';
import { ApiErrors, apiSchemaOf } from '../openapi';
import type { ReplySpec } from './reply-sender';
import { REPLY, ReplyInterceptor } from './reply.interceptor';

/** With an `@Res()` parameter, Nest sends nothing itself, so a host's interceptors cannot change the reply. */
const SentByUs: MethodDecorator = (controller, method, { value }) => {
  Res()(controller, method, (value as () => unknown).length);
};

/** What a route answers: the JSON that its method returns. */
export const Returns = (schema: z.ZodType, spec: ReplySpec = {}): MethodDecorator =>
  applyDecorators(SentByUs, UseInterceptors(ReplyInterceptor), SetMetadata(REPLY, spec), ApiReply(schema, spec));

/** The route's method returns a `RawReply`. */
export function ReturnsRaw(contentType: string): MethodDecorator {
  const content = { [contentType]: { schema: { type: 'string' } } };
  const described = ApiResponse({ status: 200, description: 'Success', content });
  return applyDecorators(SentByUs, UseInterceptors(ReplyInterceptor), described, ApiErrors('SERVICE_UNAVAILABLE'));
}

/**
 * Only describes the reply, for a route that calls `ReplySender` itself. The two busiest routes do, because on Node 20
 * passing through any interceptor takes longer than all the rest of a read.
 */
export function ApiReply(schema: z.ZodType, { status = 200, wrapped }: ReplySpec = {}): MethodDecorator {
  const sent = wrapped ? z.object({ success: z.literal(true), data: schema }) : schema;
  const described = ApiResponse({ status, description: 'Success', schema: apiSchemaOf(sent) });
  return applyDecorators(described, ApiErrors('SERVICE_UNAVAILABLE'));
}
