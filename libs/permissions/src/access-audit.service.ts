import { Inject, Injectable } from '@nestjs/common';
import { ADMIN, callerOf, lapseOf, type TokenInfo, TokenStore } from '@metaledger/access';
import {
  boundTo,
  type Caller,
  Catalog,
  DECIDING_TYPES,
  demand,
  may,
  renamesSince,
  type SetInScope,
  setsOf,
} from '@metaledger/catalog';
import { CatalogReader, LiveCatalog } from '@metaledger/ledger';
import { fieldOf, Refusal } from '@metaledger/model';
import { Clock, type MetaledgerOptions, OPTIONS } from '@metaledger/platform';
import { type ReadOptions, scopeOf } from '@metaledger/requests';
import { requireField, requireObject, servedObject } from './effective-access';
import { type Asked, grantsIn, holdersIn } from './listings';
import type * as Replies from './permissions.replies';

export interface AccessRequest extends ReadOptions {
  object?: string;
  field?: string;
}

const NEEDS = { types: [...DECIDING_TYPES, 'position'] };

const NOTES = {
  elsewhere:
    'Only tokens are listed. Holders who sign in elsewhere, through OIDC or a host, are known only by their sets: see "grants".',
  platform: "The platform's own staff and services reach these records too, and are not listed.",
  bootstrap: "The admin token of a node's settings is in no log, so it is listed for every moment.",
  erased: 'A definition of that moment was erased, so what it gave or restricted is not known.',
};

/** Who may do what with records, at any moment. */
@Injectable()
export class AccessAuditService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly catalogs: CatalogReader,
    private readonly tokens: TokenStore,
    private readonly clock: Clock,
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
  ) {}

  async grants(caller: Caller, request: AccessRequest = {}): Promise<Replies.Grants> {
    demand(caller, 'read');
    const organizationId = scopeOf(caller, request);
    // Only those who may list organizations learn of their sets.
    const isListed = (set: SetInScope): boolean =>
      set.organizationId === organizationId || may(caller, 'list-organizations');
    return this.catalogs.using(caller, request, NEEDS, (catalog) =>
      grantsIn(catalog, setsOf(catalog, organizationId).filter(isListed), checked(catalog, request, organizationId)),
    );
  }

  async report(caller: Caller, request: Omit<AccessRequest, 'change'> = {}): Promise<Replies.AccessReport> {
    demand(caller, 'audit');
    const organizationId = scopeOf(caller, request);
    const { seq, time } = await this.catalogs.instantOf(request.at);
    const isListed = ({ organizationId: own }: TokenInfo): boolean =>
      own === undefined ? boundTo(caller) === undefined : own === (organizationId ?? own);
    const tokens = (await this.tokens.list(time)).filter(
      (token) => isListed(token) && lapseOf(token, Math.min(time, this.clock.now().getTime())) === undefined,
    );
    const hasBootstrap = boundTo(caller) === undefined && !this.options.authenticate;
    return this.catalogs.using(caller, request.at === undefined ? {} : { at: seq }, NEEDS, async (catalog) => {
      const asked = checked(
        catalog,
        namedThen(this.live.catalog, catalog, seq, request, organizationId),
        organizationId,
      );
      const callers = tokens.map((token) => callerOf(token, catalog, this.live.index, seq));
      return {
        seq,
        at: new Date(Math.min(time, this.clock.now().getTime())).toISOString(),
        ...(await grantsIn(catalog, setsOf(catalog, organizationId), asked)),
        holders: await holdersIn(catalog, hasBootstrap ? [ADMIN, ...callers] : callers, organizationId, asked),
        notes: [
          NOTES.elsewhere,
          ...(boundTo(caller) === undefined ? [] : [NOTES.platform]),
          ...(hasBootstrap ? [NOTES.bootstrap] : []),
          ...(catalog.holdsErased ? [NOTES.erased] : []),
        ],
      };
    });
  }
}

function checked(catalog: Catalog, { object, field }: Asked, organizationId: string | undefined): Asked {
  if (object !== undefined) requireField(requireObject(catalog, object, organizationId), field);
  else if (field !== undefined) throw new Refusal('INVALID_REQUEST', '"field" needs "object".');
  return { object, field };
}

/** A name that meant nothing at that moment is taken as today's name of something that was there. */
function namedThen(
  live: Catalog,
  then: Catalog,
  seq: number,
  { object, field }: Asked,
  organizationId: string | undefined,
): Asked {
  if (object === undefined) return { field };
  const renames = renamesSince(live, seq, organizationId).all.filter(({ type }) => type === 'object');
  const name = servedObject(then, object, organizationId)
    ? object
    : (renames.find(({ part, to }) => !part && to === object)?.from ?? object);
  const body = servedObject(then, name, organizationId);
  const former = renames.find((one) => one.part === 'field' && one.name === name && one.to === field)?.from;
  return { object: name, field: body && field !== undefined && !fieldOf(body, field) ? (former ?? field) : field };
}
