import type { Catalog } from '@metaledger/catalog';
import { DataError } from '@metaledger/databases';
import { quote } from '@metaledger/json';
import { type DatasourceBody, datasourceOf, isManaged, type ObjectBody } from '@metaledger/model';

const datasourceIn = (catalog: Catalog, object: ObjectBody): DatasourceBody | undefined =>
  catalog.served({ type: 'datasource', name: datasourceOf(object) })?.base.body as DatasourceBody | undefined;

export function hasManagedTable(catalog: Catalog, object: ObjectBody): boolean {
  const datasource = datasourceIn(catalog, object);
  return object.external === undefined && (!datasource || isManaged(datasource));
}

export function isWritable(catalog: Catalog, object: ObjectBody): boolean {
  const isOpen = object.external?.writable && datasourceIn(catalog, object)?.external?.allowWrites;
  return isOpen === true || hasManagedTable(catalog, object);
}

export function assertWritable(catalog: Catalog, object: ObjectBody): void {
  if (isWritable(catalog, object)) return;
  const remedy = 'Writes need both the datasource\'s "external.allowWrites" and the object\'s "external.writable".';
  throw new DataError(
    'EXTERNAL_WRITE_FORBIDDEN',
    `The object ${quote(object.name)} is external and read-only. ${remedy}`,
  );
}
