import { applyDecorators } from '@nestjs/common';
import type * as Swagger from '@nestjs/swagger';
import { z } from 'zod';
import { type JsonObject, without } from '@metaledger/json';
import { type ErrorCode, ErrorReply, STATUS } from '../errors/errors';

type Describe = (swagger: typeof Swagger) => (ClassDecorator | MethodDecorator | PropertyDecorator)[];

const waiting: ((swagger: typeof Swagger) => void)[] = [];

/** Swagger's decorators, put off until the build writes the document. At a boot they would take a sixth of the time. */
export const described =
  (describe: Describe) =>
  (target: object, key?: string | symbol, descriptor?: PropertyDescriptor): void => {
    waiting.push((swagger) => applyDecorators(...describe(swagger))(target, key, descriptor));
  };

export function applyDescriptions(swagger: typeof Swagger): void {
  for (const apply of waiting.splice(0)) apply(swagger);
}

/** A zod schema as OpenAPI takes it. One with a `title` becomes a named schema of the document. */
export const apiSchemaOf = (schema: z.ZodType): JsonObject =>
  without(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), ['$schema']);

/** Lists the error codes that a route may answer with. */
export const ApiErrors = (...codes: readonly ErrorCode[]): MethodDecorator =>
  described(({ ApiResponse }) => {
    const schema = apiSchemaOf(ErrorReply);
    return codes.map((code) => ApiResponse({ status: STATUS[code], description: code, schema }));
  });
