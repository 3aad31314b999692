import { changesActive, isChangeEvent, isEnding, isItemEvent, isPackageEvent, type Policy } from '@metaledger/catalog';
import { type Commit, controlsOf } from '@metaledger/ledger';
import type { ItemRef } from '@metaledger/model';
import { FILES } from './manifest';

/** The sections of the report, in its order. */
export const SECTIONS = {
  override: {
    title: 'Overrides',
    isException: true,
    about: 'An admin did without the approvals that the policy required.',
  },
  force: {
    title: 'Forced changes',
    isException: true,
    about: 'The sender let a destructive change, an overwrite or a suspected credential pass.',
  },
  unapproved: {
    title: 'Changes without approval',
    isException: true,
    about: 'Stored items or packages changed, and nobody had approved that. The policy allowed it.',
  },
  policy: { title: 'Policy changes', isException: true, about: 'What the catalog asks of its changes was changed.' },
  erasure: { title: 'Erasures', isException: true, about: 'Old bodies were removed from the log for good.' },
  access: {
    title: 'Gains of access',
    isException: true,
    about: 'The holders of a permission set could do more with records, or a token was issued or rotated.',
  },
  approved: { title: 'Approved changes', isException: false, about: 'Changes that were merged with approvals.' },
  deployment: {
    title: 'Deployments of code',
    isException: false,
    about: 'A node started with other code definitions. Those are reviewed outside Metaledger.',
  },
} as const;

export type SectionName = keyof typeof SECTIONS;

/** One line of the report. */
export interface ReportEntry {
  section: SectionName;
  /** Absent for a token, which is in a stream of its own. */
  seq?: number;
  ts: string;
  actor: string;
  what: string;
  message?: string;
}

const MOST_NAMED = 20;

const nameOf = ({ type, name, organizationId }: ItemRef): string =>
  `${type}/${name}${organizationId === undefined ? '' : ` (${organizationId})`}`;

function listed(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more, which ${FILES.commits} lists` : '';
  return names.slice(0, MOST_NAMED).join(', ') + more;
}

export const describePolicy = ({ requiredApprovals = 0, refuse }: Policy): string =>
  `${requiredApprovals} approval${requiredApprovals === 1 ? '' : 's'} required${refuse.length > 0 ? `, and ${refuse.join(', ')} refused` : ''}`;

/** What the report says of one commit. `policy` is the one that held before it. */
export function entriesOf(commit: Commit, policy: Policy): ReportEntry[] {
  const { seq, ts, actor, command, message, events } = commit;
  const { force, override, change, approvers } = controlsOf(commit);
  const live = events.flatMap((event) => {
    if (isPackageEvent(event)) return `package ${event.packageId}`;
    return isItemEvent(event) && changesActive(event) ? nameOf(event) : [];
  });
  const touched = live.length > 0 ? live : events.filter((event) => 'name' in event && 'type' in event).map(nameOf);
  const deed = `${command}${change === undefined ? '' : ` (change ${change})`}: ${listed([...new Set(touched)])}`;
  const erased = events.flatMap((event) => (event.event === 'BodiesErased' ? nameOf(event) : []));
  const set = events.find((event) => event.event === 'PolicySet');
  const authors = events.filter(isChangeEvent).find(isEnding)?.authors ?? [];
  const said: Partial<Record<SectionName, string | false>> = {
    override: override && deed,
    force: force && deed,
    unapproved: live.length > 0 && approvers.length === 0 && !override && deed,
    policy: set && `From ${describePolicy(policy)}, to ${describePolicy(set.policy)}`,
    erasure: erased.length > 0 && listed(erased),
    approved: approvers.length > 0 && `${deed}. Written by ${authors.join(', ')}. Approved by ${approvers.join(', ')}`,
    deployment: command === 'deployCode' && `Code with the fingerprint ${commit.code}`,
  };
  return Object.entries(said).flatMap(([section, what]) =>
    what ? { section: section as SectionName, seq, ts, actor, what, message } : [],
  );
}
