import type { INestApplication } from '@nestjs/common';
import * as swagger from '@nestjs/swagger';
import { isObject, type JsonObject } from '@metaledger/json';
import { VERSION } from '@metaledger/platform';
import { API } from './api';
import { bodySchemas } from './body-schemas';
import { applyDescriptions } from './described';

/** What `/docs` offers for a path's parameter. */
const EXAMPLES: Record<string, string> = {
  ...{ type: 'object', name: 'note', object: 'note', seq: '1' },
  ...{ change: 'add-notes', packageId: 'com.example.notes', datasource: 'default' },
};

/** The document of an application's routes. The build writes it to a file, which the nodes serve. */
export function describeApi(app: INestApplication): swagger.OpenAPIObject {
  applyDescriptions(swagger);
  const head = new swagger.DocumentBuilder()
    .setOpenAPIVersion('3.1.0')
    .setTitle('Metaledger')
    .setVersion(VERSION)
    .setDescription('An event-sourced metadata service.')
    .setLicense('Apache-2.0', 'https://www.apache.org/licenses/LICENSE-2.0')
    .addBearerAuth({ type: 'http', scheme: 'bearer', bearerFormat: undefined })
    .build();
  const { paths, components = {}, ...rest } = swagger.SwaggerModule.createDocument(app, head);
  const schemas: JsonObject = { ...components.schemas, ...bodySchemas() };
  const referring: unknown = JSON.parse(JSON.stringify(apiIn(paths)), (_key, value: unknown) => {
    if (!isObject(value) || typeof value.title !== 'string' || value.type !== 'object') return value;
    schemas[value.title] = value;
    return { $ref: `#/components/schemas/${value.title}` };
  });
  return { ...rest, paths: referring, components: { ...components, schemas } } as swagger.OpenAPIObject;
}

/** The routes of the API, each with the parameters of its path. Pages and MCP are left out. */
function apiIn(paths: swagger.OpenAPIObject['paths']): swagger.OpenAPIObject['paths'] {
  const routes = Object.entries(paths).filter(([path]) => path.startsWith(`/${API}/`));
  for (const [path, operations] of routes) {
    const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name = '']) => {
      const example = path.includes('/datasources/{name}') ? 'reports' : EXAMPLES[name];
      return { name, required: true, in: 'path', schema: { type: 'string', example } };
    });
    for (const operation of Object.values(operations) as { parameters: object[] }[])
      operation.parameters.unshift(...inPath);
  }
  return Object.fromEntries(routes);
}
