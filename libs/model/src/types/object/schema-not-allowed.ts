import { quote } from '@metaledger/json';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import type { Reference } from '../../references/reference';
import type { DatasourceBody } from '../datasource/datasource-shape';

/** Warns of an external object in a schema that its datasource does not allow. */
export function schemaNotAllowed(object: ObjectBody): Reference[] {
  const schema = object.external?.remoteSchema;
  if (schema === undefined) return [];
  const check = ({ name, external }: DatasourceBody): FlawDetail | undefined => {
    if (!external?.allowedSchemas?.length || external.allowedSchemas.includes(schema)) return undefined;
    const message = `The datasource ${quote(name)} does not allow the schema ${quote(schema)}, so the object serves no records.`;
    return { target: schema, message, hint: 'Add it to "external.allowedSchemas" there.' };
  };
  const target = { type: 'datasource', name: datasourceOf(object) };
  return [{ rule: 'schema-not-allowed', severity: 'warning', path: 'external.remoteSchema', target, check }];
}
