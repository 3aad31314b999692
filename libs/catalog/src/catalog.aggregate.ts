import type { Requester } from './caller';
import { type Apply, proposeApply } from './commands/apply';
import { type Delete, proposeDelete } from './commands/delete';
import { type DeletePackage, proposeDeletePackage } from './commands/delete-package';
import { type DiscardDrafts, proposeDiscardDrafts } from './commands/discard-drafts';
import { type InstallPackage, proposeInstallPackage } from './commands/install-package';
import { proposePublish, type Publish } from './commands/publish';
import { proposePublishDrafts, type PublishDrafts } from './commands/publish-drafts';
import { proposeRevert, type Revert } from './commands/revert';
import { proposeRollback, type Rollback } from './commands/rollback';
import { proposeRollbackPackage, type RollbackPackage } from './commands/rollback-package';
import { proposeSave, type Save } from './commands/save';
import { proposeSetPolicy, type SetPolicy } from './commands/set-policy';
import { proposeSwitchPackage, type SwitchPackage } from './commands/switch-package';
import { proposeUpdatePackage, type UpdatePackage } from './commands/update-package';
import { proposeWriteDatasource, type WriteDatasource } from './commands/write-datasource';
import { type Fact, isItemEvent, isPackageEvent } from './events/events';
import { gate, type Verdict } from './gate/gate';
import type { Proposal } from './gate/proposal';
import { refOf } from './item-ref';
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
  | SetPolicy;

export interface Decision extends Verdict {
  readonly proposal: Proposal;
}

/** Judges a command, and leaves the catalog as it is. Throws a `Refusal`. */
export function* decide(catalog: Catalog, command: Command, requester: Requester): Steps<Decision> {
  const proposal = propose(catalog, command, requester);
  return { proposal, ...(yield* gate(catalog, proposal, requester, evolve)) };
}

/** Applies what happened. It never judges: the log is the truth. It ignores code events, since each node loads its own code. */
export function evolve(catalog: Catalog, { event, definition }: Fact, stamp: Stamp): void {
  if (isItemEvent(event)) {
    const slot = catalog.slot(event) ?? { ref: refOf(event), version: 0, activeVersion: 0 };
    catalog.put(evolveSlot(slot, event, definition, stamp));
  } else if (isPackageEvent(event)) {
    catalog.putPackage(event.packageId, evolvePackage(catalog.storedPackage(event.packageId), event, stamp.ts));
  } else if (event.event === 'PolicySet') catalog.putPolicy(event.policy);
}

function propose(catalog: Catalog, command: Command, requester: Requester): Proposal {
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
  }
}
