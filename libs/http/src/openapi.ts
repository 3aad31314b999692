import { applyDecorators, type INestApplication } from '@nestjs/common';
import { ApiResponse, DocumentBuilder, type OpenAPIObject, SwaggerModule } from '@nestjs/swagger';
import { z } from 'zod';
import { VERSION } from '@metaledger/core';
import { isObject, type JsonObject, without } from '@metaledger/json';
import { bodySchemas } from './body-schemas';
import { type ErrorCode, ErrorReply, STATUS } from './reply/errors';

/** A zod schema as OpenAPI takes it. One with a `title` becomes a named schema of the document. */
export const apiSchemaOf = (schema: z.ZodType): JsonObject =>
  without(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), ['$schema']);

const ERROR_SCHEMA = apiSchemaOf(ErrorReply);

/** Lists the error codes that a route may answer with. */
export const ApiErrors = (...codes: readonly ErrorCode[]): MethodDecorator =>
  applyDecorators(
    ...codes.map((code) => ApiResponse({ status: STATUS[code], description: code, schema: ERROR_SCHEMA })),
  );

/** The id that `@ApiOperation` gave a route. */
export const operationIdOf = (handler: object): string =>
  (Reflect.getMetadata('swagger/apiOperation', handler) as { operationId?: string } | undefined)?.operationId ?? 'page';

/** The document of an application's routes. The build writes it to a file, which the nodes serve. */
export function describeApi(app: INestApplication): OpenAPIObject {
  const head = new DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Metaledger')
    .setVersion(VERSION)
    .setDescription('An event-sourced metadata service.')
    .setLicense('Apache-2.0', 'https://www.apache.org/licenses/LICENSE-2.0')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: undefined })
    .build();
  const { paths, components = {}, ...rest } = SwaggerModule.createDocument(app, head);
  const schemas: JsonObject = { ...components.schemas, ...bodySchemas() };
  const referring: unknown = JSON.parse(JSON.stringify(paths), (_key, value: unknown) => {
    if (!isObject(value) || typeof value.title !== 'string' || value.type !== 'object') return value;
    schemas[value.title] = value;
    return { $ref: `#/components/schemas/${value.title}` };
  });
  return { ...rest, paths: referring, components: { ...components, schemas } } as OpenAPIObject;
}
