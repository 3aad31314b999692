import { Refusal } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { ChangeId } from '../change-requests/change-events';
import { requireOpen } from '../change-requests/change-requests';
import { editFacts } from '../change-requests/edit-facts';
import { asExported } from '../change-requests/kept-edits';
import { withOutcomes } from '../change-requests/notes';
import { mergeOf, previewOf } from '../change-requests/preview';
import { isCarriedDraft } from '../edits/item-operations';
import type { Outcome } from '../organizations/outcome';
import type { Catalog } from '../state/catalog';
import { inSteps, type Steps } from '../state/steps';
import { withOrganizations } from '../upgrades/upgrade';
import { type Command, commandKindOf } from './commands';
import type { CatalogFact } from './events';
import { gate, type Verdict } from './gate';

/**
 * The whole catalog is one aggregate, because its rules cross items. `CatalogState` is its state, `decide` turns a
 * command into events or refuses it, and `evolve` applies an event.
 */

export interface Decision<Result = unknown> extends Verdict {
  /** What the command does to what it was asked of. For an edit of a change request, that is its preview. */
  readonly effects: readonly CatalogFact[];
  /** What it does to organizations' items, if it was asked to merge them. */
  readonly organizations?: readonly Outcome[];
  readonly result: Result;
}

/** Judges a command, and leaves the catalog as it is. With `into`, it edits that change request. Throws a `Refusal`. */
export function* decide(catalog: Catalog, command: Command, requester: Requester, into?: ChangeId): Steps<Decision> {
  if (into) return yield* decideEdit(catalog, command, requester, into);
  const { copyBases } = requester;
  const proposed = yield* inSteps(commandKindOf(command).propose(catalog, command, requester));
  const upgrade = copyBases && (yield* withOrganizations(catalog, proposed, copyBases));
  const { edits, facts, advisories, before, after } = yield* gate(
    catalog,
    upgrade ? withOutcomes(upgrade.proposal, upgrade.organizations) : proposed,
    requester,
  );
  const { result } = proposed;
  return {
    edits,
    facts,
    advisories,
    before,
    after,
    effects: proposed.renamed || upgrade ? facts.filter((fact) => !isCarriedDraft(fact.event)) : facts,
    organizations: upgrade?.organizations,
    result,
  };
}

/** The command is rehearsed on the preview, with the roles of a dry run. What it would do there is kept as edits. */
function* decideEdit(catalog: Catalog, command: Command, requester: Requester, into: ChangeId): Steps<Decision> {
  const { propose, editsChange } = commandKindOf(command);
  if (!editsChange) throw new Refusal('INVALID_REQUEST', 'A change takes no drafts, and no command of this kind.');
  demand(requester.caller, 'draft');
  const request = requireOpen(catalog, into);
  const merge = yield* mergeOf(catalog, request);
  const preview = yield* previewOf(request, merge);
  const rehearser = { ...requester, dryRun: true, isInChange: true };
  const proposal = yield* inSteps(propose(preview, command, rehearser));
  const purpose = { kind: 'edit', live: merge.renamed.after } as const;
  const verdict = yield* gate(preview, proposal, rehearser, purpose);
  const edit = { command: command.kind, renames: proposal.renamed?.asked ?? [], preview };
  // Catching up with renames waits for a real edit, so that nobody becomes an author by changing nothing.
  const kept = verdict.facts.length === 0 ? [] : yield* editFacts(catalog, merge, edit, verdict);
  const facts = proposal.exported ? kept.map(asExported) : kept;
  return { ...verdict, facts, effects: verdict.facts, result: proposal.result };
}
