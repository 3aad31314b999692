import { Injectable } from '@nestjs/common';
import { callerOf, checkedMembership, lapseOf, type TokenInfo, TokenStore } from '@metaledger/access';
import { boundTo, type Caller, demand, memberIn, setInForce } from '@metaledger/catalog';
import { quote, textsIn } from '@metaledger/json';
import { LiveCatalog } from '@metaledger/ledger';
import { type Action, ACTIONS, isMember, type Membership, Refusal } from '@metaledger/model';
import { Clock, inSlices } from '@metaledger/platform';
import { RecordList, type RecordQuery, RecordsService } from '@metaledger/records';
import { type Scope, scopeOf } from '@metaledger/requests';
import { allowedTo, objectsFor, refusalOf, requireField, requireObject } from './effective-access';
import type * as Replies from './permissions.replies';
import { conditionsOf, fieldReason, objectReason, type Reason, recordReasons, setsGone } from './reasons';

/** The holder of a token by its name, or with a membership anybody of that name. */
export interface MemberRequest extends Scope, Membership {
  member: string;
  object: string;
}

export interface ExplainRequest extends MemberRequest {
  action?: Action;
  id?: string;
  field?: string;
}

/** What one caller may do with records, and why. */
@Injectable()
export class MembersService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly tokens: TokenStore,
    private readonly recordsService: RecordsService,
    private readonly clock: Clock,
  ) {}

  async permissions(caller: Caller, scope: Scope = {}): Promise<Replies.MyPermissions> {
    const { catalog } = this.live;
    const organizationId = scopeOf(caller, scope);
    const member = memberIn(catalog, caller, organizationId);
    const sets = (member?.permissionSets ?? []).flatMap((name) => setInForce(catalog, name, organizationId) ?? []);
    const objects: [string, Replies.MyPermissions['objects'][string]][] = [];
    const fields: [string, Replies.MyPermissions['fields'][string]][] = [];
    await inSlices(objectsFor(catalog, caller, organizationId), (object) => {
      const { allows, rows } = allowedTo(catalog, caller, { ...scope, usesApi: true }, object);
      if (allows.length === 0) return;
      const [allowRead, allowCreate, allowEdit, allowDelete, allowTransfer] = ACTIONS.map((action) =>
        allows.includes(action),
      ) as Flags;
      objects.push([object.name, { allowRead, allowCreate, allowEdit, allowDelete, allowTransfer, rows }]);
      for (const [name, { hidden }] of member?.access.to(object.name)?.limits ?? [])
        fields.push([`${object.name}.${name}`, { readable: hidden === undefined, editable: false }]);
    });
    return {
      name: caller.name,
      organizationId,
      isMember: member !== undefined,
      permissionSets: sets.map(({ ref }) => ref.name),
      positions: [...(member?.positions ?? [])],
      systemPermissions: [
        ...new Set(sets.flatMap(({ definition }) => textsIn(definition.body.systemPermissions) ?? [])),
      ],
      objects: Object.fromEntries(objects),
      fields: Object.fromEntries(fields),
    };
  }

  async explain(caller: Caller, request: ExplainRequest): Promise<Replies.Explanation> {
    const { object, action = 'read', id, field } = request;
    const { subject, scope, lapse } = await this.subjectOf(caller, request);
    const { catalog } = this.live;
    const organizationId = scopeOf(subject, scope);
    const body = requireObject(catalog, object, organizationId);
    requireField(body, field);
    const member = memberIn(catalog, subject, organizationId);
    const { permissionSets = [], positions = [] } = member ?? {};
    const access = member?.access.to(object);
    const refusal = refusalOf(catalog, subject, { ...scope, usesApi: true }, body, action);
    const reasons: Reason[] = [
      ...(lapse === undefined ? [] : [{ about: 'caller', allows: false, message: lapse } as const]),
      ...setsGone(permissionSets.filter((name) => !setInForce(catalog, name, organizationId))),
      objectReason(refusal, access, action),
      ...(access && refusal === undefined ? conditionsOf(access, action) : []),
    ];
    let isReached = true;
    if (refusal === undefined && id !== undefined && action !== 'create') {
      const rowAction = action === 'transfer' ? 'edit' : action;
      const verdict = await this.recordsService.explain(subject, object, id, rowAction, scope);
      if (access) reasons.push(...recordReasons(verdict, access, rowAction));
      if (verdict.obstacle !== undefined) reasons.push({ about: 'record', allows: false, message: verdict.obstacle });
      ({ isReached } = verdict);
    }
    if (field !== undefined) reasons.push(fieldReason(body, access, field, action));
    const allowed = isReached && reasons.every(({ allows }) => allows);
    return { allowed, member: subject.name, permissionSets: [...permissionSets], positions: [...positions], reasons };
  }

  async records(caller: Caller, request: MemberRequest, query: RecordQuery = {}): Promise<RecordList> {
    const { subject, scope } = await this.subjectOf(caller, request);
    return this.recordsService.find(subject, request.object, query, { ...scope, usesApi: true });
  }

  /** Whoever is asked about is kept to the organization of the admin who asks. */
  private async subjectOf(
    caller: Caller,
    request: MemberRequest,
  ): Promise<{ subject: Caller; scope: Scope; lapse?: string }> {
    demand(caller, 'act-as-member');
    const { member: name } = request;
    const organizationId = scopeOf(caller, request);
    const scope = { organizationId };
    if (isMember(request))
      return { scope, subject: { name, roles: [], organizationId, ...checkedMembership(request) } };
    const isKnown = (token: TokenInfo): boolean =>
      boundTo(caller) === undefined || token.organizationId === organizationId;
    const token = (await this.tokens.list()).find((one) => one.name === name && isKnown(one));
    if (!token)
      throw new Refusal(
        'RESOURCE_NOT_FOUND',
        `No token has the name ${quote(name)}. For someone who signs in elsewhere, give "permissionSets".`,
      );
    const subject = callerOf(token, this.live.catalog, this.live.index);
    return { subject, scope, lapse: lapseOf(token, this.clock.now().getTime()) };
  }
}

type Flags = [boolean, boolean, boolean, boolean, boolean];
