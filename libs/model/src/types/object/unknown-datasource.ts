import { datasourceOf, type ObjectBody } from '../../fields/object-shape';
import type { Reference } from '../../references/reference';

/**
 * An object's datasource must exist: in code, as a connection of the host, or as an active stored item. As a
 * reference, the rule is guarded from both sides, and a datasource in use cannot be deleted.
 */
export const unknownDatasource = (object: ObjectBody): Reference => ({
  rule: 'datasource-unknown',
  path: 'datasource',
  target: { type: 'datasource', name: datasourceOf(object) },
  hint: 'Create or publish the datasource first, define it in code, register a connection of that name, or leave "datasource" out to use the default.',
  refusesDraft: true,
});
