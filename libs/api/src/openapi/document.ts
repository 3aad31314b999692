import { type JsonObject, rolesWith } from '@metaledger/catalog';
import { z } from 'zod';
import { type Dto, parametersOf } from '../http/dto';
import { type ErrorCode, ErrorReply, STATUS } from '../http/errors';
import type { RouteSpec } from '../http/route';
import { API } from '../options';
import { VERSION } from '../package-files';

const asJson = (schema: unknown): JsonObject => ({ 'application/json': { schema } });

/** Turns zod schemas into JSON Schema, and gathers the ones that have an id. */
class Components {
  readonly schemas: JsonObject = {};

  describe(schema: z.ZodType): JsonObject {
    // Wrapping it makes a schema that has an id come out as a reference, like any nested one.
    const text = JSON.stringify(z.toJSONSchema(z.object({ schema }), { io: 'input', unrepresentable: 'any' }));
    const { properties, $defs } = JSON.parse(text.replaceAll('"#/$defs/', '"#/components/schemas/')) as {
      properties: { schema: JsonObject };
      $defs?: JsonObject;
    };
    Object.assign(this.schemas, $defs);
    return properties.schema;
  }
}

export function openApiDocument(
  groups: readonly { name: string; routes: readonly RouteSpec[] }[],
  mount: string,
): JsonObject {
  const components = new Components();
  const paths: Record<string, JsonObject> = {};
  for (const { name, routes } of groups) {
    const tag = name.replace(/Controller$/, '').replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
    for (const route of routes) {
      const path = `/${API}/${route.path.replace(/:(\w+)/g, '{$1}')}`;
      (paths[path] ??= {})[route.method.toLowerCase()] = { tags: [tag], ...operationOf(route, components) };
    }
  }
  return {
    openapi: '3.1.0',
    info: {
      title: 'Metaledger',
      version: VERSION,
      description: 'An event-sourced metadata service.',
      license: { name: 'Apache-2.0', identifier: 'Apache-2.0' },
    },
    servers: [{ url: mount || '/' }],
    security: [{ bearer: [] }],
    paths,
    components: { schemas: components.schemas, securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
  };
}

function operationOf(route: RouteSpec, components: Components): JsonObject {
  const { id, summary, needs, body, reply, wrapped, status = 200 } = route;
  const content =
    'contentType' in reply
      ? { [reply.contentType]: { schema: { type: 'string' } } }
      : asJson(components.describe(wrapped ? z.object({ success: z.literal(true), data: reply }) : reply));
  return {
    operationId: id,
    summary,
    ...(needs === 'nothing'
      ? { security: [] }
      : { description: needs === 'a caller' ? 'Any role.' : `Roles: ${rolesWith(needs).join(', ')}.` }),
    parameters: parametersFor(route),
    requestBody:
      body &&
      ('limit' in body ? { required: true, content: asJson(components.describe(body.schema)) } : envelopeOf(body)),
    responses: {
      [status]: { description: summary, content },
      ...errorResponses(route, components.describe(ErrorReply)),
    },
  };
}

function parametersFor({ path, query, needs, conditional }: RouteSpec): JsonObject[] {
  const header = (name: string, description: string): JsonObject => ({
    name,
    in: 'header',
    description,
    schema: { type: 'string' },
  });
  return [
    ...[...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
      name,
      in: 'path',
      required: true,
      schema: { type: 'string' },
    })),
    ...[...(query ? parametersOf(query) : [])].map(([name, { schema, description }]) => ({
      name,
      in: 'query',
      description,
      schema,
    })),
    ...(needs === 'nothing' ? [] : [header('X-Organization-Id', 'The organization to act in')]),
    ...(conditional
      ? [
          header('If-Match', 'The ETag or hash of the body being replaced'),
          header('If-None-Match', '`*` means create only'),
        ]
      : []),
  ];
}

function envelopeOf(dto: Dto): JsonObject {
  const parameters = [...parametersOf(dto)];
  const required = parameters.filter(([, parameter]) => parameter.required).map(([name]) => name);
  const properties = Object.fromEntries(
    parameters.map(([name, { schema, description }]) => [name, { ...schema, description }]),
  );
  return { required: required.length > 0, content: asJson({ type: 'object', properties, required }) };
}

function errorResponses({ needs, errors = [], body, command }: RouteSpec, schema: JsonObject): JsonObject {
  const codes = new Set<ErrorCode>([
    ...(needs === 'nothing' ? [] : (['INVALID_REQUEST', 'UNAUTHENTICATED', 'FORBIDDEN'] as const)),
    ...errors,
    ...(body ? (['PAYLOAD_TOO_LARGE'] as const) : []),
    'SERVICE_UNAVAILABLE',
    ...(command === undefined ? [] : (['OUTCOME_UNKNOWN'] as const)),
  ]);
  const described = (status: number): string => [...codes].filter((code) => STATUS[code] === status).join(', ');
  return Object.fromEntries(
    [...codes].map((code) => [STATUS[code], { description: described(STATUS[code]), content: asJson(schema) }]),
  );
}
