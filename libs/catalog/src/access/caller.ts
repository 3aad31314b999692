import { type JsonObject, quote } from '@metaledger/json';
import { isMember, type ItemRef, type Membership, Refusal } from '@metaledger/model';

export const ROLES = ['reader', 'author', 'publisher', 'auditor', 'data-reader', 'data-writer', 'admin'] as const;
export type Role = (typeof ROLES)[number];

export interface Caller extends Membership {
  readonly name: string;
  readonly roles: readonly Role[];
  /** The one organization that the caller is bound to. The platform's own staff and services have `*`, or none. */
  readonly organizationId?: string;
  /** How the caller proved who it is, for the record: a token's id, or an OIDC issuer and subject. */
  readonly credential?: { readonly tokenId: string } | { readonly issuer: string; readonly subject: string };
}

export const PLATFORM = '*';

export const boundTo = ({ organizationId }: Caller): string | undefined =>
  organizationId === PLATFORM ? undefined : organizationId;

/** Plain JavaScript can pass on a null for a user whose organization was not found. That must not mean all of them. */
const isAdrift = ({ organizationId }: Caller): boolean => (organizationId as unknown) === null;

interface Grant {
  action: string;
  roles: readonly Role[];
  /** It reaches across organizations, so a caller bound to one never has it. */
  environmentWide?: true;
  /** A member has it with no role, or never: its permission sets alone say what it may do with records. */
  members?: 'always' | 'never';
}

const GRANTS = {
  read: { action: 'read the catalog', roles: ['reader', 'author', 'publisher', 'auditor'] },
  draft: { action: 'work with drafts and dry runs', roles: ['author', 'publisher'] },
  publish: { action: 'change what is served', roles: ['publisher'] },
  history: { action: 'read history', roles: ['author', 'publisher', 'auditor'] },
  audit: { action: 'audit the log', roles: ['auditor'] },
  'audit-all': { action: 'audit the whole environment', roles: ['auditor'], environmentWide: true },
  monitor: { action: 'read metrics', roles: ['reader', 'author', 'publisher', 'auditor'], environmentWide: true },
  'change-packages': { action: 'change packages', roles: ['publisher'], environmentWide: true },
  'read-datasources': { action: 'read datasources', roles: ['auditor'], environmentWide: true },
  'change-datasources': { action: 'change or connect to datasources', roles: [], environmentWide: true },
  'read-records': { action: 'read records', roles: ['data-reader', 'data-writer'], members: 'always' },
  'write-records': { action: 'write records', roles: ['data-writer'], members: 'always' },
  'migrate-records': { action: 'migrate or seed records', roles: [], members: 'never' },
  'act-as-member': { action: 'see records as a member does', roles: [], members: 'never' },
  'merge-organizations': {
    action: "merge into organizations' copies",
    roles: ['author', 'publisher'],
    environmentWide: true,
  },
  'list-organizations': { action: 'list organizations', roles: ['publisher', 'auditor'], environmentWide: true },
  'remove-organizations': { action: 'remove organizations', roles: [], environmentWide: true, members: 'never' },
  'set-policy': { action: 'change or override the policy', roles: [], environmentWide: true },
  erase: { action: 'erase bodies', roles: [], environmentWide: true },
  reseal: { action: 'seal secrets again', roles: [], environmentWide: true },
  'manage-tokens': { action: 'manage tokens', roles: [], environmentWide: true },
} as const satisfies Record<string, Grant>;

export type Permission = keyof typeof GRANTS;
export const PERMISSIONS = Object.keys(GRANTS) as Permission[];

export const rolesWith = (permission: Permission): Role[] => [...GRANTS[permission].roles, 'admin'];

export function may(caller: Caller, permission: Permission): boolean {
  const grant: Grant = GRANTS[permission];
  if (isAdrift(caller) || (grant.environmentWide && boundTo(caller) !== undefined)) return false;
  if (grant.members && isMember(caller)) return grant.members === 'always';
  return caller.roles.some((role) => role === 'admin' || grant.roles.includes(role));
}

export function demand(caller: Caller, permission: Permission): void {
  if (may(caller, permission)) return;
  if (isAdrift(caller))
    throw new Refusal('FORBIDDEN', `${quote(caller.name)} has a null "organizationId". Give its organization, or "*".`);
  const reason = !may({ name: caller.name, roles: caller.roles }, permission)
    ? `that needs the role ${rolesWith(permission).join(' or ')}`
    : 'members' in GRANTS[permission] && isMember(caller)
      ? 'it is held to its permission sets'
      : 'it is bound to one organization';
  throw new Refusal('FORBIDDEN', `${quote(caller.name)} may not ${GRANTS[permission].action}: ${reason}.`);
}

/** Like `demand`, but a dry run changes nothing, so an author may try what only a publisher may do. */
export function authorize(caller: Caller, permission: Permission, dryRun: boolean): void {
  const isAuthorsTrial = dryRun && may(caller, 'draft');
  demand(isAuthorsTrial ? { ...caller, roles: [...caller.roles, 'publisher'] } : caller, permission);
}

/** The organization that a request acts in: the caller's own if it is bound, else the one that it asks for. */
export function organizationFor(caller: Caller, requested: string | undefined): string | undefined {
  const bound = boundTo(caller);
  if (bound === undefined || requested === undefined || requested === bound) return bound ?? requested;
  throw new Refusal('FORBIDDEN', `${quote(caller.name)} may act only in organization ${quote(bound)}.`);
}

export function authorizeChange(caller: Caller, ref: ItemRef, live: boolean, dryRun: boolean): void {
  authorize(caller, live ? 'publish' : 'draft', dryRun);
  if (ref.type === 'datasource') demand(caller, 'change-datasources');
  if (boundTo(caller) !== undefined && ref.organizationId !== boundTo(caller)) {
    throw new Refusal('FORBIDDEN', `${quote(caller.name)} may change only the items of its own organization.`);
  }
}

/** The environment's earlier bodies that copies started from, by hash. Only the log has them, so commands bring them along. */
export type CopyBases = ReadonlyMap<string, { body: JsonObject; seq: number }>;

export interface Requester {
  readonly caller: Caller;
  readonly dryRun: boolean;
  /** Lets a destructive change, a stale draft, or text that looks like a credential pass. */
  readonly force?: boolean;
  /** Set when the command only edits a change request, whose merge is what may need `force`. */
  readonly isInChange?: boolean;
  /** The commit's message. */
  readonly message?: string;
  /** Set when an admin sets aside the approvals that the policy requires. */
  readonly override?: boolean;
  /** Set when organizations' copies are to be merged, and their items set aside if they would break. */
  readonly copyBases?: CopyBases;
  /** Whether the log holds a sealed secret for a datasource, under one of the names that it has had. With no log at hand, it is taken to. */
  readonly holdsSecret?: (reference: string, names: readonly string[]) => boolean;
}
