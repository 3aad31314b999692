import { quote } from '@metaledger/json';
import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { FlawDetail } from '../../findings/finding';
import type { Reference } from '../../references/reference';
import { type DatasourceBody, isManaged } from '../datasource/datasource-shape';

/**
 * An external object reads an existing table, and a managed datasource has only the tables that the service makes.
 * The rule refuses both the binding and a datasource that would become managed under it.
 */
export function externalOnManaged(object: ObjectBody): Reference[] {
  if (!object.external) return [];
  const name = datasourceOf(object);
  const check = (datasource: DatasourceBody): FlawDetail | undefined => {
    if (!isManaged(datasource)) return undefined;
    return {
      target: name,
      message: `Object ${quote(object.name)} has an "external" binding, which the managed datasource ${quote(name)} cannot serve.`,
      hint: 'Remove the "external" block, or bind the object to a datasource whose "schemaMode" is "external".',
    };
  };
  const paths = { path: 'external', pathInTarget: 'schemaMode' };
  return [{ rule: 'external-on-managed', ...paths, target: { type: 'datasource', name }, check, refusesDraft: true }];
}
