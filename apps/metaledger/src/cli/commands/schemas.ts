import { writeFiles } from '@metaledger/definitions';
import type { JsonObject } from '@metaledger/json';
import { manifestSchema, pluralOf, toJsonSchema, TypeRegistry } from '@metaledger/model';
import { counted, print, safe } from '../../terminal/terminal';

/** In a file, the name may be left to the file's. */
function forFile(schema: JsonObject): JsonObject {
  const { required, anyOf } = schema as { required?: string[]; anyOf?: JsonObject[] };
  return { ...schema, required: required?.filter((key) => key !== 'name'), anyOf: anyOf?.map(forFile) };
}

export function schemaFiles(): Map<string, JsonObject> {
  const { all } = new TypeRegistry();
  const listOf = (name: string): JsonObject => ({ type: 'array', items: { $ref: `${name}.schema.json` } });
  const manifest = toJsonSchema(manifestSchema);
  const properties = {
    manifest: { $ref: 'manifest.schema.json' },
    packages: listOf('manifest'),
    ...Object.fromEntries(all.map(({ name }) => [pluralOf(name), listOf(name)])),
  };
  return new Map([
    ...all.map(({ name, schema }): [string, JsonObject] => [`${name}.schema.json`, forFile(toJsonSchema(schema))]),
    ['manifest.schema.json', manifest],
    ['bundle.schema.json', { $schema: manifest.$schema, type: 'object', properties }],
  ]);
}

export function schemas(folder: string): void {
  const files = schemaFiles();
  writeFiles(folder, files);
  print(`Wrote ${counted(files.size, 'schema')} to ${safe(folder)}.`);
}
