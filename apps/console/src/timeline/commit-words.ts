import type { Commit, ItemRef, LogEvent } from '../api/replies';
import { counted, words } from '../format';

const COMMANDS: Partial<Record<string, string>> = {
  save: 'Saved',
  saveDraft: 'Saved a draft',
  refreshDraft: 'Brought a draft up to date',
  publish: 'Published',
  publishDrafts: 'Published drafts',
  discard: 'Discarded a draft',
  discardDrafts: 'Discarded drafts',
  delete: 'Deleted',
  rename: 'Renamed',
  rebase: 'Rebased',
  rollback: 'Rolled back',
  rollbackPackage: 'Rolled a package back',
  revert: 'Reverted a commit',
  apply: 'Applied a bundle',
  deployCode: 'Deployed code',
  createDatasource: 'Created a datasource',
  patchDatasource: 'Changed a datasource',
  deleteDatasource: 'Deleted a datasource',
  installPackage: 'Installed a package',
  updatePackage: 'Changed a package',
  enablePackage: 'Enabled a package',
  disablePackage: 'Disabled a package',
  openChange: 'Opened the change',
  editChange: 'Edited the change',
  resolveConflict: 'Resolved a conflict in the change',
  dropFromChange: 'Dropped an item from the change',
  commentOnChange: 'Commented on the change',
  approveChange: 'Approved the change',
  mergeChange: 'Merged the change',
  closeChange: 'Closed the change',
  setPolicy: 'Changed the policy',
  deletePackage: 'Deleted a package',
  erase: 'Erased old bodies',
  adoptDatabase: 'Adopted a database',
  removeOrganization: 'Removed an organization',
  reseal: 'Sealed the secrets again',
};

export function deedOf({ command, reverts, rollsBackTo, events }: Commit): string {
  if (reverts !== undefined) return `Reverted commit ${reverts}`;
  if (rollsBackTo !== undefined) return `Rolled a package back to commit ${rollsBackTo}`;
  const deed = COMMANDS[command] ?? words(command);
  return deed.endsWith('the change') ? `${deed} ${events.find(({ change }) => change)?.change ?? ''}`.trim() : deed;
}

export const isCutShort = ({ events, eventCount = 0 }: Commit): boolean => events.length < eventCount;

export const namesItem = (event: LogEvent): event is LogEvent & ItemRef =>
  event.type !== undefined &&
  event.name !== undefined &&
  (event.event !== 'IdentitiesAssigned' || event.from !== undefined) &&
  !['ChangeEditStarted', 'StorageAssigned', 'SchemaAdded'].includes(event.event);

export const isDraftEvent = ({ event }: LogEvent): boolean => event.startsWith('Draft');

export const changesStoredItem = ({ event }: LogEvent): boolean => event.startsWith('Item');

/** What a commit touched, in a few words. */
export function subjectOf(commit: Commit): string {
  const { command, events, eventCount = 0, affected = [] } = commit;
  if (command.endsWith('ablePackage')) return events[0]?.packageId ?? '';
  const items = affected.length > 0 && affected.length <= 3 ? affected : events.filter(namesItem);
  if (items !== affected && isCutShort(commit)) return counted(eventCount, 'change');
  if (items.length > 3) return counted(items.length, 'item');
  return items.map(({ type, name }) => `${type}/${name}`).join(', ') || (events[0]?.packageId ?? '');
}

/** The renames that an event makes, or puts in a change. */
export function renamesIn({
  name = '',
  renamedFrom,
  renamedParts = [],
  renames = [],
  part,
  from,
  to,
}: LogEvent): NonNullable<LogEvent['renames']> {
  return [
    ...(renamedFrom === undefined ? [] : [{ from: renamedFrom, to: name }]),
    ...(from === undefined || to === undefined ? [] : [{ part, from, to }]),
    ...renamedParts,
    ...renames,
  ];
}

export const isRevertible = (event: LogEvent): boolean =>
  changesStoredItem(event) || (event.event.startsWith('Package') && event.event !== 'PackageInstalled');
