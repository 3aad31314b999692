import { z } from 'zod';
import { sameJson } from '@metaledger/json';
import { anyObject, closed, type Complain, identifier, itemShape, maybe, open } from '../../schema/shapes';

const autoMigrate = maybe.oneOf('off', 'safe');
const server = {
  url: maybe.string,
  host: maybe.string,
  port: z.int().min(1).max(65_535).optional(),
  database: maybe.string,
  username: maybe.string,
  autoMigrate,
};

function needsAddress(config: { url?: string; database?: string }, complain: Complain): void {
  if (!config.url && !config.database) complain('database', 'Give either "url" or "database"');
}

export const DRIVER_CONFIGS = {
  sqlite: closed({ filename: maybe.string, autoMigrate }),
  postgres: closed(
    {
      ...server,
      ssl: maybe.boolean,
      schema: maybe.string,
      applicationName: maybe.string,
      statementTimeout: maybe.count,
    },
    '',
    needsAddress,
  ),
  mysql: closed(server, 'ssl', needsAddress),
  memory: open({}),
};

export type DriverId = keyof typeof DRIVER_CONFIGS;
export type DriverConfig<Id extends DriverId> = z.infer<(typeof DRIVER_CONFIGS)[Id]>;

const DRIVER_NAMES: Record<DriverId, string[]> = {
  sqlite: ['sqlite', 'sql', 'sqlite3', 'better-sqlite3'],
  postgres: ['postgres', 'postgresql', 'pg'],
  mysql: ['mysql', 'mysql2', 'mariadb'],
  memory: ['memory', 'mingo', 'in-memory', 'inmemory'],
};
const DRIVER_IDS = Object.keys(DRIVER_NAMES) as DriverId[];

export const driverIdOf = (driver: string): DriverId | undefined =>
  DRIVER_IDS.find((id) => DRIVER_NAMES[id].includes(driver.toLowerCase()));

const external = closed({
  allowedSchemas: maybe.strings,
  allowWrites: maybe.boolean,
  credentialsRef: z
    .string()
    .regex(/^(env:\w+|sealed:[0-9a-f-]{36})$/, 'Expected "env:NAME", which reads METALEDGER_SECRET_NAME')
    .optional(),
  queryTimeoutMs: z.int().positive().optional(),
  validation: closed({
    onMismatch: maybe.oneOf('fail', 'warn', 'ignore'),
    checkOnBoot: maybe.boolean,
    checkIntervalMs: maybe.count,
  }).optional(),
});

const EXTERNAL_DEFAULTS = {
  allowedSchemas: [],
  allowWrites: false,
  queryTimeoutMs: 30_000,
  validation: { onMismatch: 'fail', checkOnBoot: true },
};

function isDefaultExternal(block: z.infer<typeof external>): boolean {
  const { allowedSchemas = [], allowWrites = false, queryTimeoutMs = 30_000, validation } = block;
  const filled = {
    allowedSchemas,
    allowWrites,
    queryTimeoutMs,
    validation: { ...EXTERNAL_DEFAULTS.validation, ...validation },
  };
  return sameJson(filled, EXTERNAL_DEFAULTS);
}

const keys = {
  name: identifier,
  driver: z.string().min(1),
  config: anyObject,
  label: maybe.text,
  schemaMode: maybe.oneOf('managed', 'external', 'validate-only'),
  external: external.optional(),
  pool: closed({
    min: maybe.count,
    max: z.int().positive().optional(),
    idleTimeoutMillis: maybe.count,
    connectionTimeoutMillis: maybe.count,
  }).optional(),
  ssl: closed({
    enabled: maybe.boolean,
    rejectUnauthorized: maybe.boolean,
    ca: maybe.string,
    cert: maybe.string,
    key: maybe.string,
  }).optional(),
  active: maybe.boolean,
  autoConnect: maybe.boolean,
};

function checkDatasource(
  datasource: Pick<DatasourceBody, 'name' | 'schemaMode' | 'external'>,
  complain: Complain,
): void {
  if (!isManaged(datasource) && !datasource.external) {
    complain('external', 'A datasource that is not managed needs an "external" block; {} is enough');
  }
  if (isManaged(datasource) && datasource.external && !isDefaultExternal(datasource.external)) {
    complain(
      'external',
      'A managed datasource may carry only "external.credentialsRef"; set "schemaMode" to "external" for the rest',
    );
  }
}

export type DatasourceBody = z.infer<z.ZodObject<typeof keys, z.core.$loose>>;

export const isManaged = ({ schemaMode = 'managed' }: Pick<DatasourceBody, 'schemaMode'>): boolean =>
  schemaMode === 'managed';

export const datasourceSchema = itemShape(keys, '', checkDatasource);

export const SCHEMA_BY_DRIVER = new Map<DriverId | undefined, z.ZodType>(
  DRIVER_IDS.map((id) => [id, itemShape({ ...keys, config: DRIVER_CONFIGS[id] }, '', checkDatasource)]),
);
