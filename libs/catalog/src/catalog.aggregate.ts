import { demand, type Requester } from './caller';
import { editFacts } from './changes/edit-facts';
import { mergeOf, previewOf, requireOpen } from './changes/preview';
import { type Apply, proposeApply } from './commands/apply';
import { type ApproveChange, proposeApproveChange } from './commands/approve-change';
import { type CloseChange, proposeCloseChange } from './commands/close-change';
import { type CommentOnChange, proposeCommentOnChange } from './commands/comment-on-change';
import { type Delete, proposeDelete } from './commands/delete';
import { type DeletePackage, proposeDeletePackage } from './commands/delete-package';
import { type DiscardDrafts, proposeDiscardDrafts } from './commands/discard-drafts';
import { type DropFromChange, proposeDropFromChange } from './commands/drop-from-change';
import { type Erase, proposeErase } from './commands/erase';
import { type InstallPackage, proposeInstallPackage } from './commands/install-package';
import { type MergeChange, proposeMergeChange } from './commands/merge-change';
import { type OpenChange, proposeOpenChange } from './commands/open-change';
import { proposePublish, type Publish } from './commands/publish';
import { proposePublishDrafts, type PublishDrafts } from './commands/publish-drafts';
import { proposeRebase, type Rebase } from './commands/rebase';
import { proposeRename, type RenameItem } from './commands/rename';
import { proposeReseal, type Reseal } from './commands/reseal';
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
import { withOrganizations } from './organizations/upgrade';
import { Refusal } from './refusal';
import { besideOwnChange } from './rules/not-rewritten';
import type { Catalog } from './state/catalog';
import { placeOfRename } from './state/code-renames';
import { evolvePackage } from './state/package';
import { evolveSlot, type Stamp } from './state/slot';
import { inSteps, type Steps } from './steps';

/**
 * The whole catalog is one aggregate, because its rules cross items. `Catalog` is its state, `decide` turns a command
 * into events or refuses it, and `evolve` applies an event.
 */

export type PackageCommand = InstallPackage | UpdatePackage | SwitchPackage | DeletePackage | RollbackPackage;

export type Command =
  | Save
  | Publish
  | Delete
  | Rebase
  | RenameItem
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
  | MergeChange
  | Erase
  | Reseal;

export interface Decision extends Verdict {
  /** The catalog that it was asked of. */
  readonly before: Catalog;
  readonly proposal: Proposal;
  /** What the command does to what it was asked of. For an edit of a change request, that is its preview. */
  readonly effects: readonly Fact[];
}

/** Judges a command, and leaves the catalog as it is. With `into`, it edits that change request. Throws a `Refusal`. */
export function* decide(catalog: Catalog, command: Command, requester: Requester, into?: ChangeId): Steps<Decision> {
  if (into) return yield* decideEdit(catalog, command, requester, into);
  const { copyBases } = requester;
  const proposed = yield* inSteps(propose(catalog, command, requester));
  const proposal = copyBases ? yield* withOrganizations(catalog, proposed, copyBases) : proposed;
  const { facts, advisories, after } = yield* gate(catalog, proposal, requester, evolve);
  return { proposal, facts, effects: facts, advisories, before: catalog, after };
}

const EDITING = [
  'save',
  'rename',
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
  const merge = yield* mergeOf(catalog, request);
  const [preview, rehearser] = [yield* previewOf(request, merge), { ...requester, dryRun: true }];
  const proposed = besideOwnChange(yield* inSteps(propose(preview, command, rehearser)), into);
  const proposal: Proposal = { ...proposed, purpose: 'edit', live: merge.renamed.after };
  const verdict = yield* gate(preview, proposal, rehearser, evolve);
  const edit = { command: command.kind, renames: proposal.renamed?.asked ?? [], preview };
  const facts = yield* editFacts(catalog, request, merge, edit, verdict);
  return { ...verdict, proposal, facts, effects: verdict.facts, before: preview };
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
  else if (event.event === 'StorageAssigned') catalog.putStorage(event, event.storage);
  else if (event.event === 'RenamedInCode') {
    catalog.putCodeRename(placeOfRename(event, event.from), event);
    catalog.putCodeRename(placeOfRename(event, event.to), undefined);
  }
}

function propose(catalog: Catalog, command: Command, requester: Requester): Proposal | Steps<Proposal> {
  switch (command.kind) {
    case 'save':
    case 'saveDraft':
      return proposeSave(catalog, command, requester);
    case 'publish':
      return proposePublish(catalog, command, requester);
    case 'delete':
    case 'discard':
      return proposeDelete(catalog, command);
    case 'rename':
      return proposeRename(catalog, command, requester);
    case 'rebase':
      return proposeRebase(catalog, command, requester);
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
    case 'mergeChange':
      return proposeMergeChange(catalog, command, requester);
    case 'closeChange':
      return proposeCloseChange(catalog, command, requester);
    case 'erase':
      return proposeErase(catalog, command, requester);
    case 'reseal':
      return proposeReseal(command, requester);
  }
}
