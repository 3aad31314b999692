import {
  assertNameFor,
  type CodeItem,
  type DatasourceBody,
  HOST_DRIVER,
  isItemName,
  quote,
  type TypeRegistry,
} from '@metaledger/catalog';
import { isPostgresUrl } from '@metaledger/databases';
import type { Target } from '@metaledger/datasources';
import { builtInDatasource } from '@metaledger/definitions';
import { type DataFolder, StartupError } from './data-folder';
import type { HostConnection } from './options';

/** What is served of a datasource that has no file, and how to connect to it. The first never shows the second. */
export interface CodeDatasource {
  item: CodeItem;
  target: Target;
}

export const BUILT_IN = 'built in';
export const HOST_CONNECTION = 'a connection of the host';

export function defaultDatasource(types: TypeRegistry, folder: DataFolder, url: string | undefined): CodeDatasource {
  if (url !== undefined && !isPostgresUrl(url))
    throw new StartupError('The default datasource must be a URL that starts with postgres://.');
  const shown = {
    name: 'default',
    label: 'Default',
    driver: url === undefined ? 'sqlite' : 'postgres',
    config: url === undefined ? {} : { database: 'default' },
  };
  const config = url === undefined ? { filename: folder.defaultDatasourceFile } : { url };
  return { item: builtInDatasource(types, shown, BUILT_IN), target: { body: { ...shown, config }, stored: false } };
}

export function hostConnection(types: TypeRegistry, given: HostConnection | string): CodeDatasource {
  const {
    name,
    label = name,
    schemaMode = 'managed',
    external,
    pool,
    database,
    driver,
    config = {},
  } = typeof given === 'string' ? ({ name: given } as HostConnection) : given;
  if (!isItemName(name) || name.includes('.'))
    throw new StartupError(`The connection ${quote(name)} needs a name in lower snake case.`);
  assertNameFor(types.require('datasource'), name);
  const shown: DatasourceBody = {
    name,
    label,
    driver: HOST_DRIVER,
    schemaMode,
    config: {},
    ...(schemaMode !== 'managed' && { external: external ?? {} }),
  };
  const handle = pool ? { pool } : database && { database };
  const body = {
    ...shown,
    external,
    driver: pool ? 'postgres' : database ? 'sqlite' : (driver ?? HOST_DRIVER),
    config,
  };
  return { item: builtInDatasource(types, shown, HOST_CONNECTION), target: { body, stored: false, handle } };
}
