import { TokenList } from '@metaledger/access';
import { quote } from '@metaledger/json';
import type { ListedRefusal } from '@metaledger/ledger';
import { type ItemRef, nameKey } from '@metaledger/model';
import type { Cell } from '../tables/csv';
import type { ReportEntry } from './entries';

type Token = TokenList['tokens'][number];

const namesOf = (items: readonly ItemRef[] = []): string =>
  items
    .map((item) => `${nameKey(item)}${item.organizationId === undefined ? '' : ` (${item.organizationId})`}`)
    .join(', ');

const REFUSAL_KEYS = [
  ...['id', 'ts', 'actor', 'command', 'code', 'type', 'name', 'organizationId', 'packageId', 'change'],
  ...['tokenId', 'tokenName', 'commitSeq', 'commitId', 'datasource', 'table', 'requestId', 'count', 'bundleSize'],
] as const;

export const REFUSAL_COLUMNS = [...REFUSAL_KEYS, 'rules', 'items', 'bundle'];

export const rowOfRefusal = (refusal: ListedRefusal): Cell[] => [
  ...REFUSAL_KEYS.map((key) => refusal[key]),
  ...[refusal.rules.join(', '), namesOf(refusal.items), namesOf(refusal.bundle)],
];

const TOKEN_KEYS = [
  'id',
  'name',
  'organizationId',
  'issuedAt',
  'issuedBy',
  'expiresAt',
  'revokedAt',
  'revokedBy',
] as const;

export const TOKEN_COLUMNS = [...TOKEN_KEYS, 'roles', 'permissionSets', 'positions', 'rotations'];

export const rowOfToken = (token: Token): Cell[] => [
  ...TOKEN_KEYS.map((key) => token[key]),
  ...[token.roles, token.permissionSets, token.positions].map((names) => names?.join(', ')),
  token.rotations?.map(({ rotatedAt, rotatedBy }) => `${rotatedAt} by ${rotatedBy}`).join(', '),
];

/** A rotation counts as an issue does, since whoever makes it is given the secret. */
export function entriesOfToken({
  name,
  roles,
  permissionSets = [],
  organizationId,
  issuedAt,
  issuedBy,
  rotations = [],
}: Token): ReportEntry[] {
  const rights = [
    ...roles.map((role) => `the role ${role}`),
    ...permissionSets.map((set) => `the permission set ${set}`),
  ];
  const where = organizationId === undefined ? '' : ` in ${quote(organizationId)}`;
  const entry = (deed: string, ts: string, actor: string): ReportEntry => {
    const what = `The token ${quote(name)} was ${deed}${where}, with ${rights.join(', ') || 'no rights'}.`;
    return { section: 'access', ts, actor, what };
  };
  return [
    entry('issued', issuedAt, issuedBy),
    ...rotations.map(({ rotatedAt, rotatedBy }) => entry('given a new secret', rotatedAt, rotatedBy)),
  ];
}
