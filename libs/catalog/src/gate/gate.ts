import { authorize, type Requester } from '../caller';
import type { Fact, PackageEvent } from '../events/events';
import { type Finding, isError, type RawFinding } from '../finding';
import { nameKey } from '../item-ref';
import { LIMITS } from '../limits';
import { itemInUse } from '../rules/item-in-use';
import { nameTaken } from '../rules/name-taken';
import { packageMismatch } from '../rules/package-mismatch';
import { packageNotWritable } from '../rules/package-not-writable';
import type { Catalog } from '../state/catalog';
import type { Stamp } from '../state/slot';
import type { Steps } from '../steps';
import { admit, refuseAny } from './admission';
import { draftImpact } from './drafts';
import { factOf, hasEffect } from './facts';
import { type Impact, impactOf } from './impact';
import { present, refusalFor, shownTo } from './present';
import { type Change, isLive, type Proposal } from './proposal';

export interface Verdict {
  /** Empty when the command changes nothing. */
  readonly facts: readonly Fact[];
  readonly advisories: readonly Finding[];
}

const UNSTAMPED = { ts: '', actor: '' };

/** The one gate. It tries a proposal on a fork, by `evolve`, and throws a `Refusal` at the first rule that fails. */
export function* gate(
  before: Catalog,
  proposal: Proposal,
  requester: Requester,
  evolve: (catalog: Catalog, fact: Fact, stamp: Stamp) => void,
): Steps<Verdict> {
  const { changes, packageEvents = [] } = proposal;
  if (packageEvents.length > 0) authorize(requester.caller, 'change-packages', requester.dryRun);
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

  refuseAny(changes, (change) => nameTaken(before, after, change));
  refuseAny(changes, (change) => packageNotWritable(after, change) ?? packageMismatch(before, change));
  if (proposal.conflict) throw proposal.conflict;
  for (const event of packageEvents) if (isDeletion(event)) record({ event });
  yield;

  const impact = yield* judge(before, after, changes);
  const [errors, advisories] = [shownTo(requester.caller, impact.errors), shownTo(requester.caller, impact.advisories)];
  const malformed = shapeFindings(changes);
  if (malformed.length > 0) {
    const broken = new Set(malformed.map(({ item }) => nameKey(item)));
    throw refusalFor('INVALID_METADATA', [...malformed, ...errors.filter(({ item }) => !broken.has(nameKey(item)))]);
  }
  const losses = proposal.losses === 'ignore' ? [] : effective.flatMap((change) => lossesOf(before, change));
  if (losses.some(isError) && proposal.losses === 'refuse')
    throw refusalFor('DESTRUCTIVE_CHANGE', losses.filter(isError));
  if (errors.length > 0) throw itemInUse(effective, errors) ?? refusalFor('INVALID_METADATA', errors);
  return {
    facts,
    advisories: present([...losses.map((loss): RawFinding => ({ ...loss, severity: 'warning' })), ...advisories]),
  };
}

function judge(before: Catalog, after: Catalog, changes: readonly Change[]): Steps<Impact> {
  const [draft] = changes.filter(({ event }) => event === 'DraftSaved');
  if (draft) return draftImpact(before, draft);
  const changed = changes.filter(isLive).map(({ ref }) => ref);
  return impactOf(before, after, changed);
}

function shapeFindings(changes: readonly Change[]): RawFinding[] {
  const findings: RawFinding[] = [];
  for (const { ref, definition } of changes) {
    if (definition?.wellFormed !== false || findings.length >= LIMITS.countedFindings) continue;
    for (const flaw of definition.flaws) if (isError(flaw)) findings.push({ item: ref, ...flaw });
  }
  return findings;
}

function lossesOf(catalog: Catalog, { ref, definition, event }: Change): RawFinding[] {
  const active = catalog.slot(ref)?.active;
  if (event === 'DraftDiscarded' || !active?.type.losses || !active.wellFormed || catalog.code.item(ref)) return [];
  const { code } = catalog;
  return active.type
    .losses(code.extend(active).body, definition && code.extend(definition).body)
    .map((loss) => ({ ...loss, item: ref }));
}
