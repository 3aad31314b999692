import type { Definition } from '../../definition';
import { datasourcePathOutside } from '../../rules/datasource-path-outside';
import { driverUnavailable } from '../../rules/driver-unavailable';
import { secretDetached } from '../../rules/secret-detached';
import { secretInline } from '../../rules/secret-inline';
import { recordsLeftBehind } from '../../rules/values-hidden';
import type { MetadataType } from '../../schema/metadata-type';
import { dropCredentials, sealedReferenceOf, withCredentialsRef } from './credentials';
import { type DatasourceBody, datasourceSchema, driverIdOf, isManaged, SCHEMA_BY_DRIVER } from './datasource-shape';

/** These are routes under `/datasources`. */
export const RESERVED_DATASOURCE_NAMES: readonly string[] = ['drivers', 'test'];

/** The driver that a host's registered connection shows. How it connects is the host's to know. */
export const HOST_DRIVER = 'host';

/** `root` is the absolute path of the folder to which stored SQLite datasources are confined. */
export const datasourceType = (root: string): MetadataType<DatasourceBody> => ({
  name: 'datasource',
  schema: datasourceSchema,
  schemaFor: ({ driver }) =>
    SCHEMA_BY_DRIVER.get(driverIdOf(typeof driver === 'string' ? driver : '')) ?? datasourceSchema,
  inspect(datasource, stored) {
    if (!stored) return datasource.driver === HOST_DRIVER ? [] : driverUnavailable(datasource);
    return [...secretInline(datasource), ...datasourcePathOutside(datasource, root), ...driverUnavailable(datasource)];
  },
  surface: (datasource) => [isManaged(datasource), datasource.external?.allowedSchemas ?? []],
  losses: (before, after) => [...secretDetached(before, after), ...recordsLeftBehind(before, after)],

  // A rollback must not bring back a secret that was rotated away.
  restore: (old, current) =>
    (sealedReferenceOf(old) ?? sealedReferenceOf(current))
      ? withCredentialsRef(old, current.external?.credentialsRef)
      : old,
});

/** What is served and recorded of a definition in code. */
export const withoutCredentials = (definition: Definition): Definition =>
  definition.type.name === 'datasource' ? definition.withBody(dropCredentials(definition.body).body) : definition;
