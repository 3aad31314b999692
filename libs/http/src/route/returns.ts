import { applyDecorators } from '@nestjs/common';
import { z } from 'zod';
import { ApiErrors, apiSchemaOf, described } from '../openapi/described';
import { declaring, type ReplySpec } from './route';

/** What a route answers: the JSON that its method returns. */
export const Returns = (schema: z.ZodType | (() => z.ZodType), reply: ReplySpec = {}): MethodDecorator =>
  applyDecorators(
    declaring({ reply }),
    described(({ ApiResponse }) => {
      const data = typeof schema === 'function' ? schema() : schema;
      const sent = reply.wrapped ? z.object({ success: z.literal(true), data }) : data;
      return [ApiResponse({ status: reply.status ?? 200, description: 'Success', schema: apiSchemaOf(sent) })];
    }),
    ApiErrors('SERVICE_UNAVAILABLE'),
  );

/** The route's method returns a `RawReply`. */
export function ReturnsRaw(contentType: string): MethodDecorator {
  const content = { [contentType]: { schema: { type: 'string' } } };
  const success = described(({ ApiResponse }) => [ApiResponse({ status: 200, description: 'Success', content })]);
  return applyDecorators(success, ApiErrors('SERVICE_UNAVAILABLE'));
}
