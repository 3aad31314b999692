import { authorize, type Requester } from '../caller';
import type { Fact, PackageEvent } from '../events/events';
import { type Finding, isError, type RawFinding } from '../finding';
import { itemKey } from '../item-ref';
import { LIMITS } from '../limits';
import { itemInUse } from '../rules/item-in-use';
import { nameTaken } from '../rules/name-taken';
import { packageMismatch } from '../rules/package-mismatch';
import { packageNotWritable } from '../rules/package-not-writable';
import { secretMissing } from '../rules/secret-missing';
import type { Catalog } from '../state/catalog';
import type { Stamp } from '../state/slot';
import type { Steps } from '../steps';
import { sealedReferenceOf } from '../types/datasource/credentials';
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
  if (proposal.policy) record({ event: { event: 'PolicySet', policy: proposal.policy } });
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
  const losses = effective.flatMap((change) => lossesOf(before, change, proposal.losses));
  const own = [
    ...(proposal.warnings ?? []),
    ...effective.flatMap((change) => newlyMissingSecret(before, change, requester)),
  ];
  const advised = losses.map((loss): RawFinding => ({ ...loss, severity: 'warning' }));
  const isDraft = effective.some(({ event }) => event === 'DraftSaved');
  const refuses = (finding: RawFinding): boolean =>
    !isDraft && (isError(finding) || after.policy.refuse.includes(finding.rule));
  const refusing = [...own, ...advised]
    .filter(refuses)
    .map((finding): RawFinding => ({ ...finding, severity: 'error' }));
  const errors = [...refusing, ...shownTo(requester.caller, impact.errors)];

  const malformed = shapeFindings(changes);
  if (malformed.length > 0) {
    const keyOf = ({ item, rule, path }: RawFinding): string => `${itemKey(item)} ${rule} ${path}`;
    const listed = new Set(malformed.map(keyOf));
    throw refusalFor('INVALID_METADATA', [...malformed, ...errors.filter((error) => !listed.has(keyOf(error)))]);
  }
  if (losses.some(isError) && proposal.losses === 'refuse')
    throw refusalFor('DESTRUCTIVE_CHANGE', losses.filter(isError));
  if (errors.length > 0) throw itemInUse(effective, errors) ?? refusalFor('INVALID_METADATA', errors);
  return { facts, advisories: present([...own, ...advised, ...shownTo(requester.caller, impact.advisories)]) };
}

/** A secret that was missing already blocks nothing, like any standing finding. */
function newlyMissingSecret(
  before: Catalog,
  { ref, definition, bringsSecret }: Change,
  { holdsSecret }: Requester,
): RawFinding[] {
  if (ref.type !== 'datasource' || bringsSecret) return [];
  const isKept = sealedReferenceOf(definition?.body) === sealedReferenceOf(before.slot(ref)?.active?.body);
  return isKept ? [] : secretMissing(ref, definition, holdsSecret);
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

/** `force` lifts the errors among them. It does not lift the warnings. */
function lossesOf(catalog: Catalog, { ref, definition, event }: Change, mode: Proposal['losses']): RawFinding[] {
  if (definition?.wellFormed === false) return [];
  const active = catalog.slot(ref)?.active;
  if (event === 'DraftDiscarded' || !active?.type.losses || !active.wellFormed || catalog.code.item(ref)) return [];
  const { code } = catalog;
  return active.type
    .losses(code.extend(active).body, definition && code.extend(definition).body)
    .filter((loss) => mode !== 'ignore' || !isError(loss))
    .map((loss) => ({ ...loss, item: ref }));
}
