import type { Caller } from '@metaledger/catalog';
import type { HostFunctions } from '@metaledger/expressions';
import type { JsonObject } from '@metaledger/json';
import type { HostRule, HostType, Quotas } from '@metaledger/model';
import type { Logger } from './logger';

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

export interface OidcOptions {
  issuer: string;
  audience: string;
  /** By default it is read from the issuer's discovery document. */
  jwksUrl?: string;
  /** A claim's name, or a dotted path to it. Default `roles`. */
  rolesClaim?: string;
  /** By default `organization_id` or `org_id`. With `none`, there are no tenants, and every token is the platform's. */
  organizationClaim?: string;
  /** By default `permission_sets`. With this or one of the next two, every sign-in is a member, even without the claim. */
  permissionSetsClaim?: string;
  /** By default `positions`. */
  positionsClaim?: string;
  /** The claim of each attribute. By default they are the keys of the claim `attributes`. */
  attributeClaims?: Readonly<Record<string, string>>;
}

/** A folder, a bundle file, one item's file, or a bundle itself. */
export type DefinitionSource = string | JsonObject;

export interface ServiceOptions {
  /** `sqlite:PATH`, `postgres://…`, `kurrentdb[+discover]://…` or `esdb[+discover]://…`. Default: a SQLite file in `data`. */
  store?: string;
  /** The folder for the embedded log, its SQLite datasources and generated keys. Default `.metaledger`. */
  data?: string;
  definitions?: DefinitionSource | readonly DefinitionSource[];
  connections?: readonly (HostConnection | string)[];
  types?: readonly HostType[];
  rules?: readonly HostRule<never>[];
  /** Functions that formulas and validations may call, by name. */
  functions?: HostFunctions;
  /** The bootstrap token, whose actor is `admin`. */
  adminToken?: string;
  /** Default: generated into `data` when the first secret is sealed. */
  sealingKey?: string;
  /** A second key that opens secrets and seals none, for the time of a rotation. */
  previousSealingKey?: string;
  /** Signs checkpoints. Default: generated into `data` on first use, unless the store is PostgreSQL or EventStoreDB. */
  signingKey?: string;
  /** Where the records of the `default` datasource are: `postgres://…`, `sqlite:PATH` or `log`. Default: with the log. */
  defaultDatasource?: string;
  /** If given, the only hosts that stored datasources may connect to. */
  datasourceHosts?: readonly string[];

  /** How many objects and fields each organization may add. Default 50 and 500. */
  organizationQuotas?: Partial<Quotas>;
  oidc?: OidcOptions;
  logger?: Logger;
}

/** `organizationId` says where a request acts: in that organization, or with `*` for the platform. One with neither is refused. */
export type Identity = Pick<
  Caller,
  'name' | 'roles' | 'organizationId' | 'permissionSets' | 'positions' | 'attributes'
>;

/** What Express's and Fastify's requests have in common. A host may declare its own, fuller type. */
export interface HostRequest {
  headers: Record<string, string | string[] | undefined>;
}

export interface MetaledgerOptions extends ServiceOptions {
  /** Mounts every route under this path: `<prefix>/api/v1`, `<prefix>/console` and `<prefix>/docs`. */
  prefix?: string;
  /** Replaces Metaledger's tokens. Returning nothing gives 401, and throwing gives 503. */
  authenticate?(request: HostRequest): Identity | null | undefined | Promise<Identity | null | undefined>;
  /** Whether to serve the console. Default true. */
  console?: boolean;
  /** Whether to serve the OpenAPI document and its page. Default true. */
  docs?: boolean;
  /** Whether to serve the tools for AI agents at `<prefix>/mcp`. Default false, since a host may have that route. */
  mcp?: boolean;
  /** The origins of other sites whose pages may call `/mcp`, or `*`. */
  mcpOrigins?: readonly string[];
}

export const OPTIONS = Symbol('MetaledgerOptions');
