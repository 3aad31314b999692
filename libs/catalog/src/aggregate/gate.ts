import type { Finding, RawFinding } from '@metaledger/model';
import { authorize, authorizeChange, demand, type Requester } from '../access/caller';
import { factOf, hasEffect } from '../edits/facts';
import { identityEventsOf } from '../edits/identity-facts';
import { isLive, type ItemEdit, savesDraft } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import type { Check, Purpose, Staged, Trial } from '../edits/trial';
import { draftImpact } from '../findings/draft-impact';
import { impactOf } from '../findings/impact';
import { formerTargetsAfter } from '../identity/former-targets';
import { lossesOf } from '../items/losses';
import { blamingOrganizations } from '../organizations/blame';
import { withBases } from '../organizations/copies';
import { isPackageEvent } from '../packages/package';
import type { Catalog } from '../state/catalog';
import { type CatalogState, forkOf } from '../state/catalog-state';
import { UNSTAMPED } from '../state/event-kind';
import type { Steps } from '../state/steps';
import { type CatalogEvent, type CatalogFact, evolve } from './events';
import { ADMISSION, CHECKS, INSPECTIONS } from './rules';
import { type Found, verdictOn } from './verdict';

export interface Verdict {
  readonly edits: readonly ItemEdit[];
  /** Empty when the command changes nothing. */
  readonly facts: readonly CatalogFact[];
  readonly advisories: readonly Finding[];
  /** What its effects are measured from. That is after its renames, which move no data. */
  readonly before: Catalog;
  /** The fork that has its events. */
  readonly after: Catalog;
}

/** The one gate. It tries a proposal on a fork, and throws a `Refusal` if a rule fails. */
export function* gate(
  before: Catalog,
  proposal: Proposal<CatalogEvent>,
  requester: Requester,
  purpose: Purpose = { kind: 'live' },
): Steps<Verdict> {
  const { facts: opening = [], closing = [] } = proposal;
  const renamed = proposal.renamed?.after ?? before;
  const edits = withBases(before, proposal.edits ?? []);
  const effective = edits.filter((edit) => hasEffect(before.slot(edit.ref), edit));
  const events = [...opening, ...closing].map(({ event }) => event);
  const after = forkOf(before);
  const trial = { before, renamed, after, proposal, edits, effective, events, requester, purpose };

  yield* admit(trial);
  const facts = yield* stage(trial, opening, closing);
  const found = yield* judge(trial);
  const advisories = verdictOn(trial, found);

  const baseline = purpose.kind === 'edit' && !proposal.renamed ? purpose.live : renamed;
  return { edits, facts, advisories, before: baseline, after };
}

function* admit(trial: Trial): Steps<void> {
  const { edits, events, requester, purpose } = trial;
  const { caller, dryRun, override } = requester;
  if (purpose.kind !== 'review') {
    if (events.some(isPackageEvent)) authorize(caller, 'change-packages', dryRun);
    for (const edit of edits) authorizeChange(caller, edit.ref, isLive(edit), dryRun);
    if (override) demand(caller, 'set-policy');
  }
  yield* enforce(ADMISSION, trial);
}

function* stage(
  trial: Staged & { after: CatalogState },
  opening: readonly CatalogFact[],
  closing: readonly CatalogFact[],
): Steps<CatalogFact[]> {
  const { renamed, after, edits, effective } = trial;
  const facts: CatalogFact[] = [];
  const record = (fact: CatalogFact): void => {
    facts.push(fact);
    evolve(after, fact, UNSTAMPED);
  };
  opening.forEach(record);
  for (const edit of effective) {
    yield;
    record(factOf(after.slot(edit.ref), edit, formerTargetsAfter(renamed, edit.ref, edit.definition)));
  }
  for (const event of identityEventsOf(after, edits)) {
    yield;
    record({ event: { ...event, exported: trial.proposal.exported } });
  }
  for (const edit of trial.purpose.kind === 'live' ? (trial.proposal.renamed?.drafts ?? []) : []) {
    yield;
    record(factOf(after.slot(edit.ref), edit, undefined));
  }
  closing.forEach(record);
  yield* enforce(CHECKS, trial);
  return facts;
}

function* judge(trial: Staged): Steps<Found> {
  const { before, renamed, after, edits, proposal } = trial;
  const draft = edits.find(savesDraft);
  const live = edits.filter(isLive);
  const refs = live.map(({ ref }) => ref);
  const { errors, advisories } = yield* draft
    ? draftImpact(renamed, draft)
    : impactOf(before, after, refs, proposal.renamed && live);
  let own: readonly RawFinding[] = [];
  for (const inspect of INSPECTIONS) {
    const found = inspect(trial);
    own = own.concat('next' in found ? yield* found : found);
  }
  return { impact: { errors: blamingOrganizations(after, edits, errors), advisories }, own, losses: lossesOf(trial) };
}

function* enforce<Seen>(checks: readonly Check<Seen>[], trial: Seen): Steps<void> {
  for (const check of checks) {
    const found = check(trial);
    const refusal = found && 'next' in found ? yield* found : found;
    if (refusal) throw refusal;
  }
}
