import { z } from 'zod';
import { storeKindOf } from '@metaledger/event-log';
import type { MetaledgerOptions } from '@metaledger/platform';
import { wrongCall } from '../terminal/failure';

export interface ServeFlags {
  port: number;
  host: string;
  data: string;
  store?: string;
  definitions?: string[];
  seed?: string;
  logLevel: string;
}

const list = z.string().transform((text) => text.split(/[\s,]+/).filter(Boolean));
const count = z
  .string()
  .trim()
  .regex(/^\d{1,9}$/, 'must be a whole number')
  .transform(Number);
const attributeClaims = z
  .string()
  .transform((text) => text.split(',').map((entry) => entry.split('=').map((part) => part.trim())))
  .refine(
    (entries) => entries.every(([key = '', ...claim]) => /^[A-Za-z]\w*$/.test(key) && claim.length <= 1),
    'Expected names or name=claim, joined by commas, such as email,region=custom.region',
  )
  .transform((entries) => Object.fromEntries(entries.map(([key = '', claim = key]) => [key, claim])));
const address = z.url({ protocol: /^https?$/, error: 'must be an http or https URL' });

/** Most have no flags: a secret on a command line shows in the list of processes. */
const environmentSchema = z
  .object({
    ADMIN_TOKEN: z
      .string()
      .trim()
      .regex(/^[!-~]+$/, 'must be printable ASCII with no spaces'),
    SEALING_KEY: z.string().trim(),
    PREVIOUS_SEALING_KEY: z.string().trim(),
    SIGNING_KEY: z.string().trim(),
    DEFAULT_DATASOURCE: z
      .string()
      .refine(
        (text) => text === 'log' || ['sqlite', 'postgres'].includes(storeKindOf(text) ?? ''),
        'must be postgres://…, sqlite:PATH or log',
      ),
    DATASOURCE_HOSTS: list,
    CORS_ORIGINS: list,
    ORGANIZATION_MAX_OBJECTS: count,
    ORGANIZATION_MAX_FIELDS: count,
    OIDC_ISSUER: address,
    OIDC_AUDIENCE: z.string(),
    OIDC_JWKS_URL: address,
    OIDC_ROLES_CLAIM: z.string(),
    OIDC_ORGANIZATION_CLAIM: z.string(),
    OIDC_PERMISSION_SETS_CLAIM: z.string(),
    OIDC_POSITIONS_CLAIM: z.string(),
    OIDC_ATTRIBUTE_CLAIMS: attributeClaims,
  })
  .partial();

export interface Settings {
  options: MetaledgerOptions;
  corsOrigins?: string[];
}

export function readSettings({ port, data, store, definitions }: ServeFlags, environment: NodeJS.ProcessEnv): Settings {
  if (port > 65_535) throw wrongCall('--port must be 65535 at most.');
  const given = Object.keys(environmentSchema.shape).map((name) => [name, environment[`METALEDGER_${name}`]]);
  const { data: env, error } = environmentSchema.safeParse(Object.fromEntries(given));
  if (error)
    throw wrongCall(error.issues.map(({ path, message }) => `METALEDGER_${String(path[0])} ${message}.`).join(' '));

  const { OIDC_ISSUER: issuer, OIDC_AUDIENCE: audience } = env;
  if ((issuer === undefined) !== (audience === undefined))
    throw wrongCall('OIDC needs both METALEDGER_OIDC_ISSUER and METALEDGER_OIDC_AUDIENCE.');
  if (store && storeKindOf(store) !== 'sqlite' && env.ADMIN_TOKEN === undefined) {
    throw wrongCall('Set METALEDGER_ADMIN_TOKEN: the nodes of a shared store must agree on it, so none generates one.');
  }
  const claims = {
    jwksUrl: env.OIDC_JWKS_URL,
    rolesClaim: env.OIDC_ROLES_CLAIM,
    organizationClaim: env.OIDC_ORGANIZATION_CLAIM,
    permissionSetsClaim: env.OIDC_PERMISSION_SETS_CLAIM,
    positionsClaim: env.OIDC_POSITIONS_CLAIM,
    attributeClaims: env.OIDC_ATTRIBUTE_CLAIMS,
  };
  // A browser sends an origin in lower case, with no slash at its end.
  const corsOrigins = env.CORS_ORIGINS?.map((origin) => origin.toLowerCase().replace(/\/$/, ''));
  return {
    corsOrigins,
    options: {
      data,
      store: store === '' ? undefined : store,
      definitions,
      mcp: true,
      mcpOrigins: corsOrigins,
      organizationQuotas: { objects: env.ORGANIZATION_MAX_OBJECTS, fields: env.ORGANIZATION_MAX_FIELDS },
      adminToken: env.ADMIN_TOKEN,
      sealingKey: env.SEALING_KEY,
      previousSealingKey: env.PREVIOUS_SEALING_KEY,
      signingKey: env.SIGNING_KEY,
      defaultDatasource: env.DEFAULT_DATASOURCE,
      datasourceHosts: env.DATASOURCE_HOSTS,
      oidc: issuer !== undefined && audience !== undefined ? { issuer, audience, ...claims } : undefined,
    },
  };
}
