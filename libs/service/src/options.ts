import type { OidcOptions } from '@metaledger/access';
import type { HostType, JsonObject } from '@metaledger/catalog';
import type { DefinitionSource } from '@metaledger/definitions';

/** A datasource that the host registers by name. With no way to connect, the name still resolves, but serves no records. */
export interface HostConnection {
  name: string;
  label?: string;
  /** Default `managed`. */
  schemaMode?: 'managed' | 'external' | 'validate-only';
  external?: { allowWrites?: boolean; allowedSchemas?: string[]; queryTimeoutMs?: number };
  /** A `pg` pool that the host owns. */
  pool?: object;
  /** A `better-sqlite3` database that the host owns. */
  database?: object;
  /** Or a driver and its config, as in a datasource's definition. */
  driver?: string;
  config?: JsonObject;
}

/** Pino fits this. */
export type Logger = Record<'debug' | 'info' | 'warn' | 'error', (fields: object, message: string) => void>;

export interface ServiceOptions {
  /** `sqlite:PATH`, `postgres://…`, `kurrentdb[+discover]://…` or `esdb[+discover]://…`. Default: a SQLite file in `data`. */
  store?: string;
  /** The folder for the embedded log, the default datasource, generated keys and `datasources/`. Default `.metaledger`. */
  data?: string;
  definitions?: DefinitionSource | readonly DefinitionSource[];
  connections?: readonly (HostConnection | string)[];
  types?: readonly HostType[];
  /** The bootstrap token, whose actor is `admin`. */
  adminToken?: string;
  /** Default: generated into `data` when the first secret is sealed. */
  sealingKey?: string;
  /** `postgres://…`. Default: a SQLite file in `data`. */
  defaultDatasource?: string;
  /** If given, the only hosts that stored datasources may connect to. */
  datasourceHosts?: readonly string[];
  oidc?: OidcOptions;
  logger?: Logger;
}
