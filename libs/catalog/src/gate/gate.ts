import { authorizeChange, type Caller, demandOrRehearse } from '../caller';
import { type Fault, type Finding, isError, present, refusalFor, shownTo } from '../finding';
import { nameKey } from '../item-ref';
import { LIMITS } from '../json/limits';
import type { Catalog } from '../state/catalog';
import type { Fact, PackageEvent } from '../state/events';
import { evolve } from '../state/evolve';
import type { Steps } from '../steps';
import { entryClash, packageObjection, readOnlyReason, refuseAny } from './admission';
import { draftImpact } from './drafts';
import { factOf, hasEffect } from './facts';
import { type Impact, impactOf } from './impact';
import { type Change, isLive, type Proposal } from './proposal';

export interface Requester {
  readonly caller: Caller;
  readonly dryRun: boolean;
}

export interface Verdict {
  /** Empty when the command changes nothing. */
  readonly facts: readonly Fact[];
  readonly advisories: readonly Finding[];
}

const UNSTAMPED = { ts: '', actor: '' };

/** The first two checks. A command also runs them before it looks up a draft or a version that may be absent. */
export function admit(catalog: Catalog, changes: readonly Change[], { caller, dryRun }: Requester): void {
  for (const change of changes) authorizeChange(caller, change.ref, isLive(change), dryRun);
  refuseAny(changes, (change) => readOnlyReason(catalog, change));
}

/** The one gate. It throws a `Refusal` at the first check that fails, and else returns what to append. */
export function* gate(before: Catalog, proposal: Proposal, requester: Requester): Steps<Verdict> {
  const { changes, packageEvents = [] } = proposal;
  if (packageEvents.length > 0) demandOrRehearse(requester.caller, 'change-packages', requester.dryRun);
  admit(before, changes, requester);
  yield;

  const after = before.fork();
  const facts: Fact[] = [];
  const record = (fact: Fact): void => {
    facts.push(fact);
    evolve(after, fact, UNSTAMPED);
  };
  const isDeletion = ({ event }: PackageEvent): boolean => event === 'PackageDeleted';
  for (const event of packageEvents) if (!isDeletion(event)) record({ event });
  const effective = changes.filter((change) => hasEffect(before.slot(change.ref), change));
  for (const change of effective) {
    record(factOf(after.slot(change.ref), change));
    yield;
  }

  refuseAny(changes, (change) => entryClash(before, after, change));
  refuseAny(changes, (change) => packageObjection(before, after, change));
  if (proposal.conflict) throw proposal.conflict;
  for (const event of packageEvents) if (isDeletion(event)) record({ event });
  yield;

  const impact = yield* judge(before, after, changes);
  const [errors, advisories] = [shownTo(requester.caller, impact.errors), shownTo(requester.caller, impact.advisories)];
  const malformed = shapeFaults(changes);
  if (malformed.length > 0) {
    const broken = new Set(malformed.map(({ item }) => nameKey(item)));
    throw refusalFor('INVALID_METADATA', [...malformed, ...errors.filter(({ item }) => !broken.has(nameKey(item)))]);
  }
  const losses = proposal.losses === 'ignore' ? [] : effective.flatMap((change) => lossesOf(before, change));
  if (losses.some(isError) && proposal.losses === 'refuse')
    throw refusalFor('DESTRUCTIVE_CHANGE', losses.filter(isError));
  if (errors.length > 0) throw brokenBy(effective, errors);
  return {
    facts,
    advisories: present([...losses.map((loss): Fault => ({ ...loss, severity: 'warning' })), ...advisories]),
  };
}

function judge(before: Catalog, after: Catalog, changes: readonly Change[]): Steps<Impact> {
  const [draft] = changes.filter(({ event }) => event === 'DraftSaved');
  if (draft) return draftImpact(before, draft);
  return impactOf(
    before,
    after,
    changes.filter(isLive).map(({ ref }) => ref),
  );
}

function shapeFaults(changes: readonly Change[]): Fault[] {
  const faults: Fault[] = [];
  for (const { ref, definition } of changes) {
    if (definition?.wellFormed !== false || faults.length >= LIMITS.countedFindings) continue;
    for (const flaw of definition.flaws) if (isError(flaw)) faults.push({ item: ref, ...flaw });
  }
  return faults;
}

function lossesOf(catalog: Catalog, { ref, definition, event }: Change): Fault[] {
  const active = catalog.slot(ref)?.active;
  if (event === 'DraftDiscarded' || !active?.type.losses || !active.wellFormed || catalog.code.item(ref)) return [];
  const { code } = catalog;
  return active.type
    .losses(code.extend(active).body, definition && code.extend(definition).body)
    .map((loss) => ({ ...loss, item: ref }));
}

function brokenBy(changes: readonly Change[], errors: readonly Fault[]): Error {
  const deleted = new Set(changes.filter(({ event }) => event === 'ItemDeleted').map(({ ref }) => nameKey(ref)));
  const isInUse = ({ missing }: Fault): boolean => missing !== undefined && deleted.has(nameKey(missing));
  if (!errors.some(isInUse)) return refusalFor('INVALID_METADATA', errors);
  const inUse = errors.filter(isInUse).map((fault) => ({
    ...fault,
    message: `It still needs the ${fault.missing?.type ?? ''} "${fault.missing?.name ?? ''}", which cannot be deleted while it is in use.`,
    hint: 'Change or delete this item first, or in the same command.',
    misspelling: undefined,
  }));
  return refusalFor('ITEM_IN_USE', [...inUse, ...errors.filter((fault) => !isInUse(fault))]);
}
