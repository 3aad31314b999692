import { isAbsolute, relative, resolve, sep } from 'node:path';
import type { Definition } from '../definition';
import type { Flaw } from '../finding';
import { quote } from '../item-ref';
import { isObject, type JsonObject, without } from '../json/json';
import { dropCredentials } from './credentials';
import { type DatasourceBody, datasourceSchema, driverIdOf, isManaged, SCHEMA_BY_DRIVER } from './datasource-shape';
import type { Gap, MetadataType } from './metadata-type';

/** These are routes under `/datasources`. */
export const RESERVED_DATASOURCE_NAMES: readonly string[] = ['drivers', 'test'];

/** The driver that a host's registered connection shows. How it connects is the host's to know. */
export const HOST_DRIVER = 'host';

export function isInside(root: string, file: string): boolean {
  const path = relative(root, resolve(root, file));
  return path !== '' && path.split(sep)[0] !== '..' && !isAbsolute(path);
}

export function sealedReferenceOf(body: JsonObject | undefined): string | undefined {
  const reference = isObject(body?.external) ? body.external.credentialsRef : undefined;
  return typeof reference === 'string' && reference.startsWith('sealed:') ? reference : undefined;
}

export function withCredentialsRef(body: JsonObject, credentialsRef: string | undefined): JsonObject {
  const external = body.external ?? {};
  if (!isObject(external)) return body;
  if (credentialsRef !== undefined) return { ...body, external: { ...external, credentialsRef } };
  return body.external === undefined ? body : { ...body, external: without(external, ['credentialsRef']) };
}

/** `root` is the absolute path of the folder to which stored SQLite datasources are confined. */
export const datasourceType = (root: string): MetadataType<DatasourceBody> => ({
  name: 'datasource',
  schema: datasourceSchema,
  schemaFor: ({ driver }) =>
    SCHEMA_BY_DRIVER.get(driverIdOf(typeof driver === 'string' ? driver : '')) ?? datasourceSchema,
  remedy:
    'Create or publish the datasource first, define it in code, register a connection of that name, or leave "datasource" out to use the default.',
  inspect(datasource, stored) {
    if (!stored) return datasource.driver === HOST_DRIVER ? [] : driverUnavailable(datasource);
    return [...inlineSecrets(datasource), ...pathOutside(datasource, root), ...driverUnavailable(datasource)];
  },
  surface: (datasource) => [isManaged(datasource), datasource.external?.allowedSchemas ?? []],

  losses(before, after) {
    if (!after || sealedReferenceOf(before) === undefined || after.external?.credentialsRef !== undefined) return [];
    const hint = 'To keep it, copy "external.credentialsRef" from the stored definition.';
    return [
      {
        rule: 'secret-detached',
        severity: 'warning',
        path: 'external.credentialsRef',
        message: 'The datasource no longer names its sealed secret.',
        hint,
      },
    ];
  },

  lacks(datasource, need) {
    if (need.kind === 'schema') return schemaGap(datasource, need.name);
    if (!isManaged(datasource)) return undefined;
    return {
      target: datasource.name,
      message: `Object ${quote(need.name)} has an "external" binding, which the managed datasource ${quote(datasource.name)} cannot serve.`,
      hint: 'Remove the "external" block, or bind the object to a datasource whose "schemaMode" is "external".',
    };
  },

  // A rollback must not bring back a secret that was rotated away.
  restore: (old, current) =>
    (sealedReferenceOf(old) ?? sealedReferenceOf(current))
      ? withCredentialsRef(old, current.external?.credentialsRef)
      : old,
});

/** What is served and recorded of a definition in code. */
export const withoutCredentials = (definition: Definition): Definition =>
  definition.type.name === 'datasource' ? definition.withBody(dropCredentials(definition.body).body) : definition;

function schemaGap({ name, external }: DatasourceBody, schema: string): Gap | undefined {
  if (!external?.allowedSchemas?.length || external.allowedSchemas.includes(schema)) return undefined;
  const message = `The datasource ${quote(name)} does not allow the schema ${quote(schema)}, so the object serves no records.`;
  return { target: schema, message, hint: 'Add it to "external.allowedSchemas" there.' };
}

const inlineSecrets = (datasource: DatasourceBody): Flaw[] =>
  dropCredentials(datasource).paths.map((path) => ({
    rule: 'secret-inline',
    path,
    message: 'A stored datasource cannot hold a credential, because the log is permanent.',
    hint: 'Set "external.credentialsRef" to "env:NAME", or send it as "secret" to /datasources, which seals it.',
    refusesDraft: true,
  }));

function pathOutside({ driver, config: { filename } }: DatasourceBody, root: string): Flaw[] {
  if (driverIdOf(driver) !== 'sqlite' || typeof filename !== 'string' || filename === ':memory:') return [];
  if (isInside(root, filename) && !filename.startsWith('file:') && !filename.includes('\0')) return [];
  const message = 'The file of a stored SQLite datasource must lie inside the datasource root.';
  const hint = 'Give a relative path such as "sales.db", or define the datasource in code.';
  return [
    { rule: 'datasource-path-outside', path: 'config.filename', target: filename, message, hint, refusesDraft: true },
  ];
}

function driverUnavailable({ driver }: DatasourceBody): Flaw[] {
  const id = driverIdOf(driver);
  if (id !== undefined && id !== 'mysql') return [];
  return [
    {
      rule: 'driver-unavailable',
      severity: 'warning',
      path: 'driver',
      message: `This service cannot connect with the driver ${quote(driver)}, so its objects serve no records here.`,
      hint: 'The drivers are sqlite, postgres and memory.',
      misspelling: { name: driver, among: () => ['sqlite', 'postgres', 'memory'] },
    },
  ];
}
