import type { CodeItem } from '@metaledger/catalog';
import { quote } from '@metaledger/json';
import {
  assertNameFor,
  type DatasourceBody,
  HOST_DRIVER,
  isItemName,
  Refusal,
  type TypeRegistry,
} from '@metaledger/model';
import type { HostConnection } from '@metaledger/platform';
import { StartupError } from '@metaledger/platform/files/data-folder';
import type { DefaultHome } from './default-home';
import { builtInDatasource } from './to-code';

/** What it takes to connect. Unlike the served definition, the body of a code datasource still has its credentials. */
export interface ConnectionTarget {
  body: DatasourceBody;
  /** Stored datasources are confined. Code is trusted. */
  stored: boolean;
  secret?: string;
  /** A `pg` pool or a `better-sqlite3` database that the host opened, and will close. */
  handle?: { pool: object } | { database: object };
}

/** What is served of a datasource that has no file, and how to connect to it. The first never shows the second. */
export interface CodeDatasource {
  item: CodeItem;
  target: ConnectionTarget;
}

export const BUILT_IN = 'built in';
export const HOST_CONNECTION = 'a connection of the host';

export function defaultDatasource(types: TypeRegistry, home: DefaultHome): CodeDatasource {
  const config = home.config ?? {};
  const shown =
    'url' in config
      ? { name: 'default', label: 'Default', driver: 'postgres', config: { database: 'default' } }
      : { name: 'default', label: 'Default', driver: 'sqlite', config: {} };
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

export const connectionNameTaken = (name: string): Refusal =>
  new Refusal('NOT_OVERRIDABLE', `Code already defines the datasource ${quote(name)}.`);
