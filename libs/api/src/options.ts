import type { Caller } from '@metaledger/catalog';
import type { ServiceOptions } from '@metaledger/service';

export type Identity = Pick<Caller, 'name' | 'roles' | 'organizationId'>;

/** What Express's and Fastify's requests have in common. A host may declare its own, fuller type. */
export interface HostRequest {
  headers: Record<string, string | string[] | undefined>;
}

export interface MetaledgerOptions extends ServiceOptions {
  /** Mounts every route under this path: `<prefix>/api/v1`, `<prefix>/console` and `<prefix>/docs`. */
  prefix?: string;
  /** Replaces Metaledger's tokens. Return nothing, or throw, to answer 401. */
  authenticate?(request: HostRequest): Identity | null | undefined | Promise<Identity | null | undefined>;
  /** Whether to serve the console. Default true. */
  console?: boolean;
  /** Whether to serve the OpenAPI document and its page. Default true. */
  docs?: boolean;
}

export const OPTIONS = Symbol('MetaledgerOptions');

export const API = 'api/v1';
