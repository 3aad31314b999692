import { gate, type Requester, type Verdict } from '../gate/gate';
import type { Proposal } from '../gate/proposal';
import type { Catalog } from '../state/catalog';
import type { Steps } from '../steps';
import { proposeApply } from './apply';
import type { Command } from './commands';
import { proposeDatasource } from './datasources';
import { proposePublish, proposeRemoval, proposeSave } from './items';
import { proposeForDrafts, proposeForPackage } from './packages';
import { proposeRevert, proposeRollback } from './restoring';

export interface Decision extends Verdict {
  readonly proposal: Proposal;
}

/** Judges a command against a catalog, which it leaves as it is. Throws a `Refusal`. */
export function* decide(catalog: Catalog, command: Command, requester: Requester): Steps<Decision> {
  const proposal = propose(catalog, command, requester);
  return { proposal, ...(yield* gate(catalog, proposal, requester)) };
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
      return proposeRemoval(catalog, command);
    case 'rollback':
      return proposeRollback(catalog, command, requester);
    case 'revert':
      return proposeRevert(catalog, command);
    case 'apply':
      return proposeApply(catalog, command, requester);
    case 'createDatasource':
    case 'patchDatasource':
    case 'deleteDatasource':
      return proposeDatasource(catalog, command, requester);
    case 'publishDrafts':
    case 'discardDrafts':
      return proposeForDrafts(catalog, command, requester);
    default:
      return { ...proposeForPackage(catalog, command, requester), package: catalog.package(command.packageId) };
  }
}
