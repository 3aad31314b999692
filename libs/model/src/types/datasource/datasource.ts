import { dropCredentials, sealedReferenceOf, withCredentialsRef } from '../../credentials/credentials';
import type { MetadataType } from '../../schema/metadata-type';
import { datasourcePathOutside } from './datasource-path-outside';
import { type DatasourceBody, datasourceSchema, driverIdOf, isManaged, SCHEMA_BY_DRIVER } from './datasource-shape';
import { driverUnavailable } from './driver-unavailable';
import { recordsLeftBehind } from './records-left-behind';
import { secretDetached } from './secret-detached';
import { secretInline } from './secret-inline';

/** The driver that a host's registered connection shows. How it connects is the host's to know. */
export const HOST_DRIVER = 'host';

/** `root` is the absolute path of the folder to which stored SQLite datasources are confined. */
export const datasourceType = (root: string): MetadataType<DatasourceBody> => ({
  name: 'datasource',
  schema: datasourceSchema,
  isRestricted: true,
  hasStorage: true,
  reservedNames: ['drivers', 'test'],
  withoutCredentials: (body) => dropCredentials(body).body,
  secretOf: sealedReferenceOf,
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
