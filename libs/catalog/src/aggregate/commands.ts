import type { Requester } from '../access/caller';
import { proposeApproveChange } from '../change-requests/approve-change';
import { proposeCloseChange } from '../change-requests/close-change';
import { proposeCommentOnChange } from '../change-requests/comment-on-change';
import { proposeDropFromChange } from '../change-requests/drop-from-change';
import { proposeMergeChange } from '../change-requests/merge-change';
import { proposeOpenChange } from '../change-requests/open-change';
import { proposeResolveConflict } from '../change-requests/resolve-conflict';
import { proposeAdoptDatabase } from '../datasources/adopt-database';
import { proposeReseal } from '../datasources/reseal';
import { proposeWriteDatasource } from '../datasources/write-datasource';
import type { Gives, Proposal } from '../edits/proposal';
import { proposeErase } from '../erasure/erase';
import { proposeDelete } from '../items/delete';
import { proposePublish } from '../items/publish';
import { proposeRefreshDraft } from '../items/refresh-draft';
import { proposeRollback } from '../items/rollback';
import { proposeSave } from '../items/save';
import { proposeApply } from '../packages/apply';
import { proposeDeletePackage } from '../packages/delete-package';
import { proposeDiscardDrafts } from '../packages/discard-drafts';
import { proposeInstallPackage } from '../packages/install-package';
import { proposePublishDrafts } from '../packages/publish-drafts';
import { proposeRevert } from '../packages/revert';
import { proposeRollbackPackage } from '../packages/rollback-package';
import { proposeSwitchPackage } from '../packages/switch-package';
import { proposeUpdatePackage } from '../packages/update-package';
import { proposeSetPolicy } from '../policy/set-policy';
import { proposeRemoveOrganization } from '../removal/remove-organization';
import { proposeRename } from '../renames/rename';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { proposeRebase } from '../upgrades/rebase';
import type { CatalogEvent } from './events';

/** Every command, by its `kind`. One with `editsChange` can be given `?change=`, and then edits that change request. */
const TABLE = {
  save: { propose: proposeSave, editsChange: true },
  saveDraft: { propose: proposeSave },
  refreshDraft: { propose: proposeRefreshDraft },
  publish: { propose: proposePublish },
  delete: { propose: proposeDelete, editsChange: true },
  discard: { propose: proposeDelete },
  rollback: { propose: proposeRollback, editsChange: true },
  revert: { propose: proposeRevert, editsChange: true },
  rename: { propose: proposeRename, editsChange: true },
  rebase: { propose: proposeRebase },
  createDatasource: { propose: proposeWriteDatasource, editsChange: true },
  patchDatasource: { propose: proposeWriteDatasource, editsChange: true },
  deleteDatasource: { propose: proposeWriteDatasource, editsChange: true },
  reseal: { propose: proposeReseal },
  apply: { propose: proposeApply, editsChange: true },
  publishDrafts: { propose: proposePublishDrafts },
  discardDrafts: { propose: proposeDiscardDrafts },
  installPackage: { propose: proposeInstallPackage, editsChange: true },
  updatePackage: { propose: proposeUpdatePackage, editsChange: true },
  enablePackage: { propose: proposeSwitchPackage, editsChange: true },
  disablePackage: { propose: proposeSwitchPackage, editsChange: true },
  rollbackPackage: { propose: proposeRollbackPackage, editsChange: true },
  deletePackage: { propose: proposeDeletePackage },
  setPolicy: { propose: proposeSetPolicy },
  openChange: { propose: proposeOpenChange },
  resolveConflict: { propose: proposeResolveConflict },
  dropFromChange: { propose: proposeDropFromChange },
  commentOnChange: { propose: proposeCommentOnChange },
  approveChange: { propose: proposeApproveChange },
  mergeChange: { propose: proposeMergeChange },
  closeChange: { propose: proposeCloseChange },
  adoptDatabase: { propose: proposeAdoptDatabase },
  removeOrganization: { propose: proposeRemoveOrganization },
  erase: { propose: proposeErase },
};

type Proposer<Kind extends keyof typeof TABLE> = (typeof TABLE)[Kind]['propose'];

export type Command = Parameters<Proposer<keyof typeof TABLE>>[1];

export type ResultOf<Given extends Command> = ResultIn<ReturnType<Proposer<Given['kind']>>>;
type ResultIn<Proposed> = Proposed extends Gives<infer Result> | Steps<Gives<infer Result>> ? Result : undefined;

export type AnyProposal = Proposal<CatalogEvent> & Partial<Gives<unknown>>;

interface CommandKind<Given> {
  propose: (catalog: Catalog, command: Given, requester: Requester) => AnyProposal | Steps<AnyProposal>;
  editsChange?: boolean;
}

/** This does not compile if a command stands under another kind, or gives an event that is not in the table of events. */
const COMMANDS: { [Kind in Command['kind']]: CommandKind<Command & { kind: Kind }> } = TABLE;

export const COMMAND_NAMES: readonly string[] = Object.keys(COMMANDS);

export const commandKindOf = ({ kind }: Command): CommandKind<Command> => COMMANDS[kind] as CommandKind<Command>;
