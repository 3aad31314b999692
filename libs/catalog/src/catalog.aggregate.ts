import { demand, type Requester } from './caller';
import { editFacts } from './changes/edit-facts';
import { previewOf, requireOpen } from './changes/preview';
import { type Apply, proposeApply } from './commands/apply';
import { type ApproveChange, proposeApproveChange } from './commands/approve-change';
import { type CloseChange, proposeCloseChange } from './commands/close-change';
import { type CommentOnChange, proposeCommentOnChange } from './commands/comment-on-change';
import { type Delete, proposeDelete } from './commands/delete';
import { type DeletePackage, proposeDeletePackage } from './commands/delete-package';
import { type DiscardDrafts, proposeDiscardDrafts } from './commands/discard-drafts';
import { type DropFromChange, proposeDropFromChange } from './commands/drop-from-change';
import { type InstallPackage, proposeInstallPackage } from './commands/install-package';
import { type MergeChange, proposeMergeChange } from './commands/merge-change';
import { type OpenChange, proposeOpenChange } from './commands/open-change';
import { proposePublish, type Publish } from './commands/publish';
import { proposePublishDrafts, type PublishDrafts } from './commands/publish-drafts';
import { proposeResolveConflict, type ResolveConflict } from './commands/resolve-conflict';
import { proposeRevert, type Revert } from './commands/revert';
import { proposeRollback, type Rollback } from './commands/rollback';
import { proposeRollbackPackage, type RollbackPackage } from './commands/rollback-package';
import { proposeSave, type Save } from './commands/save';
import { proposeSetPolicy, type SetPolicy } from './commands/set-policy';
import { proposeSwitchPackage, type SwitchPackage } from './commands/switch-package';
import { proposeUpdatePackage, type UpdatePackage } from './commands/update-package';
import { proposeWriteDatasource, type WriteDatasource } from './commands/write-datasource';
import type { ChangeId } from './events/change-events';
import { type Fact, isChangeEvent, isItemEvent, isPackageEvent } from './events/events';
import { gate, type Verdict } from './gate/gate';
import type { Proposal } from './gate/proposal';
import { refOf } from './item-ref';
import { Refusal } from './refusal';
import type { Catalog } from './state/catalog';
import { evolvePackage } from './state/package';
import { evolveSlot, type Stamp } from './state/slot';
import type { Steps } from './steps';

/**
 * The whole catalog is one aggregate, because its rules cross items. `Catalog` is its state, `decide` turns a command
 * into events or refuses it, and `evolve` applies an event.
 */

export type PackageCommand = InstallPackage | UpdatePackage | SwitchPackage | DeletePackage | RollbackPackage;

export type Command =
  | Save
  | Publish
  | Delete
  | Rollback
  | Revert
  | Apply
  | WriteDatasource
  | PublishDrafts
  | DiscardDrafts
  | PackageCommand
  | SetPolicy
  | OpenChange
  | ResolveConflict
  | DropFromChange
  | CommentOnChange
  | ApproveChange
  | CloseChange
  | MergeChange;

export interface Decision extends Omit<Verdict, 'after'> {
  readonly proposal: Proposal;
  /** What the command does to what it was asked of. For an edit of a change request, that is its preview. */
  readonly effects: readonly Fact[];
}

/** Judges a command, and leaves the catalog as it is. With `into`, it edits that change request. Throws a `Refusal`. */
export function* decide(catalog: Catalog, command: Command, requester: Requester, into?: ChangeId): Steps<Decision> {
  if (into) return yield* decideEdit(catalog, command, requester, into);
  const proposal =
    command.kind === 'mergeChange'
      ? yield* proposeMergeChange(catalog, command, requester)
      : propose(catalog, command, requester);
  const { facts, advisories } = yield* gate(catalog, proposal, requester, evolve);
  return { proposal, facts, effects: facts, advisories };
}

const EDITING = [
  'save',
  'delete',
  'rollback',
  'revert',
  'apply',
  'createDatasource',
  'patchDatasource',
  'deleteDatasource',
  'installPackage',
  'updatePackage',
  'enablePackage',
  'disablePackage',
  'rollbackPackage',
] as const;

const isEditing = (command: Command): command is Command & { kind: (typeof EDITING)[number] } =>
  EDITING.some((kind) => kind === command.kind);

/** The command is rehearsed on the preview, with the roles of a dry run. What it would do there is kept as edits. */
function* decideEdit(catalog: Catalog, command: Command, requester: Requester, into: ChangeId): Steps<Decision> {
  if (!isEditing(command))
    throw new Refusal('INVALID_REQUEST', 'A change takes no drafts, and no command of this kind.');
  demand(requester.caller, 'draft');
  const request = requireOpen(catalog, into);
  const [preview, rehearser] = [yield* previewOf(catalog, request), { ...requester, dryRun: true }];
  const proposal: Proposal = { ...propose(preview, command, rehearser), purpose: 'edit', live: catalog };
  const verdict = yield* gate(preview, proposal, rehearser, evolve);
  const facts = yield* editFacts(catalog, request, command.kind, verdict);
  return { proposal, facts, effects: verdict.facts, advisories: verdict.advisories };
}

/** Applies what happened. It never judges: the log is the truth. It ignores code events, since each node loads its own code. */
export function evolve(catalog: Catalog, { event, definition }: Fact, stamp: Stamp): void {
  if (isItemEvent(event)) {
    const slot = catalog.slot(event) ?? { ref: refOf(event), version: 0, activeVersion: 0 };
    catalog.put(evolveSlot(slot, event, definition, stamp));
  } else if (isPackageEvent(event)) {
    catalog.putPackage(event.packageId, evolvePackage(catalog.storedPackage(event.packageId), event, stamp.ts));
  } else if (isChangeEvent(event)) catalog.takeChangeRequest(event, stamp).evolve(event, definition, stamp);
  else if (event.event === 'PolicySet') catalog.putPolicy(event.policy);
}

function propose(catalog: Catalog, command: Exclude<Command, MergeChange>, requester: Requester): Proposal {
  switch (command.kind) {
    case 'save':
    case 'saveDraft':
      return proposeSave(catalog, command);
    case 'publish':
      return proposePublish(catalog, command, requester);
    case 'delete':
    case 'discard':
      return proposeDelete(catalog, command);
    case 'rollback':
      return proposeRollback(catalog, command, requester);
    case 'revert':
      return proposeRevert(catalog, command);
    case 'apply':
      return proposeApply(catalog, command, requester);
    case 'createDatasource':
    case 'patchDatasource':
    case 'deleteDatasource':
      return proposeWriteDatasource(catalog, command, requester);
    case 'publishDrafts':
      return proposePublishDrafts(catalog, command, requester);
    case 'discardDrafts':
      return proposeDiscardDrafts(catalog, command, requester);
    case 'installPackage':
      return proposeInstallPackage(catalog, command, requester);
    case 'updatePackage':
      return proposeUpdatePackage(catalog, command, requester);
    case 'enablePackage':
    case 'disablePackage':
      return proposeSwitchPackage(catalog, command, requester);
    case 'deletePackage':
      return proposeDeletePackage(catalog, command, requester);
    case 'rollbackPackage':
      return proposeRollbackPackage(catalog, command, requester);
    case 'setPolicy':
      return proposeSetPolicy(catalog, command, requester);
    case 'openChange':
      return proposeOpenChange(catalog, command, requester);
    case 'resolveConflict':
      return proposeResolveConflict(catalog, command, requester);
    case 'dropFromChange':
      return proposeDropFromChange(catalog, command, requester);
    case 'commentOnChange':
      return proposeCommentOnChange(catalog, command, requester);
    case 'approveChange':
      return proposeApproveChange(catalog, command, requester);
    case 'closeChange':
      return proposeCloseChange(catalog, command, requester);
  }
}
