import { controlsOf } from '@metaledger/ledger/history/controls';
import type { LogCommit, LogEvent } from '../audit.replies';
import type { Cell } from './csv';

/** Evidence that was written earlier is checked against these rows, so a change to them needs a new version of its format. */
export const COMMIT_COLUMNS = [
  ...['seq', 'ts', 'actor', 'command', 'message'],
  ...['event', 'type', 'name', 'organizationId', 'packageId', 'version'],
  ...['hash', 'reverts', 'rollsBackTo', 'force', 'override', 'change', 'approvers'],
];

/** A row for each event, and for each item that the commit changed without one. */
export function rowsOfCommit(commit: LogCommit): Cell[][] {
  const { seq, ts, actor, command, message, hash, reverts, rollsBackTo, events, affected = [] } = commit;
  const { force, override, change, approvers } = controlsOf(commit);
  const subjects: LogEvent[] = [...events, ...affected.map((item) => ({ event: 'Affects', ...item }))];
  return subjects.map(({ event, type, name, organizationId, packageId, version }) => [
    ...[seq, ts, actor, command, message],
    ...[event, type, name, organizationId, packageId, version],
    ...[hash, reverts, rollsBackTo, force, override, change, approvers.join(', ')],
  ]);
}
