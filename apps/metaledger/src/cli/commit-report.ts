import type * as Replies from '../replies';
import { color, print, safe } from '../terminal/terminal';
import { itemName } from './reports';

type Commit = Replies.LogCommit;

export const EVENTS_SHOWN = 20;

export function printCommit(commit: Commit): void {
  const { seq, ts, actor, force, override, message, events, eventCount = events.length, affected = [] } = commit;
  const marks = `${force ? ' (forced)' : ''}${override ? ' (approvals overridden)' : ''}`;
  print(
    `${color.yellow(`seq ${seq}`)}  ${safe(ts)}  ${color.bold(safe(actor))}  ${safe(deedOf(commit))}${color.red(marks)}`,
  );
  if (message !== undefined) print(`    "${safe(message)}"`);
  for (const event of events.slice(0, EVENTS_SHOWN))
    print(`    ${color.dim(safe(event.event))} ${subjectOf(event)}`.trimEnd());
  if (eventCount > EVENTS_SHOWN) print(color.dim(`    and ${eventCount - EVENTS_SHOWN} more`));
  for (const item of affected.slice(0, EVENTS_SHOWN)) print(`    ${color.dim('affects')} ${itemName(item)}`);
  if (affected.length > EVENTS_SHOWN) print(color.dim('    and more'));
}

function subjectOf(event: Commit['events'][number]): string {
  const { type, name, organizationId, packageId = '', version, change, authors = [], approvers = [] } = event;
  return [
    type !== undefined && name !== undefined ? itemName({ type, name, organizationId }) : safe(packageId),
    version !== undefined && `v${version}`,
    event.policy && safe(JSON.stringify(event.policy)),
    ...(event.versions ?? []).map((erased) => `v${erased}`),
    ...(event.event === 'IdentitiesAssigned'
      ? Object.entries(event.identities ?? {}).map(([own, identity]) => safe(`${own}=${String(identity)}`))
      : []),
    ...renamesIn(event).map((rename) => `(${safe(rename)})`),
    change !== undefined && `${type === undefined ? '' : 'in '}${safe(change)}`,
    authors.length > 0 && `(written by ${safe(authors.join(', '))})`,
    approvers.length > 0 && `(approved by ${safe(approvers.join(', '))})`,
  ]
    .filter(Boolean)
    .join(' ');
}

function renamesIn({ renamedFrom, renamedTo, renamedParts, renames, part, from, to }: Replies.LogEvent): string[] {
  const listed = renamedParts ?? renames ?? (from === undefined || to === undefined ? [] : [{ part, from, to }]);
  return [
    ...(renamedFrom === undefined ? [] : [`renamed from ${renamedFrom}`]),
    ...(renamedTo === undefined ? [] : [`renamed to ${renamedTo}`]),
    ...listed.map((one) => `${one.part ?? 'item'} ${one.from} renamed to ${one.to}`),
  ];
}

const deedOf = ({ command, reverts, rollsBackTo }: Commit): string =>
  `${command}${reverts === undefined ? '' : ` of seq ${reverts}`}${rollsBackTo === undefined ? '' : ` to seq ${rollsBackTo}`}`;
