import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import Ajv from 'ajv/dist/2020';

/** Here an object may have only the keys that it declares, so that the document cannot leave one out. */
const closed = (_key, value) =>
  value?.properties && value.type === 'object' ? { additionalProperties: false, ...value } : value;

export const DOCUMENT = JSON.parse(readFileSync(resolve(__dirname, '../../dist/openapi.json'), 'utf8'), closed);

export const OPERATIONS = Object.entries(DOCUMENT.paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...operation,
    method: method.toUpperCase(),
    path: path.replace('/api/v1', ''),
    pattern: new RegExp(`^${path.replace('/api/v1', '').replace(/\{\w+\}/g, '[^/]*')}/?$`),
  })),
);

const ajv = new Ajv({
  strict: false,
  meta: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});
ajv.addSchema({ components: DOCUMENT.components }, 'api');
const validators = new Map();

/** Throws unless the OpenAPI document declares a JSON reply: its status, its error code and every key. */
export function assertDeclared(method: string, route: string, status: number, body) {
  const operation = OPERATIONS.find((known) => known.method === method && known.pattern.test(route.split('?')[0]));
  const declared = operation?.responses[status];
  const call = `${method} ${route.slice(0, 100)} gave ${status}`;
  if (operation && status >= 400 && status !== 500 && !declared?.description.includes(body.code))
    throw new Error(`${call} ${body.code}, which ${operation.operationId} does not declare.`);
  const schema = status >= 400 ? DOCUMENT.components.schemas.Error : declared?.content['application/json'].schema;
  if (!schema) throw new Error(`${call}, which is not declared.`);
  if (!validators.has(schema))
    validators.set(
      schema,
      ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/components', '"api#/components'))),
    );
  const validate = validators.get(schema);
  if (!validate(body))
    throw new Error(`${call} with a reply that is not as declared: ${JSON.stringify(validate.errors)}`);
}
