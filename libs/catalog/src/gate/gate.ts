import type { Requester } from '../caller';
import type { Fact, PackageEvent } from '../events/events';
import { storageEvent } from '../events/rename-events';
import { type Finding, identityOf, isError, type RawFinding } from '../finding';
import { itemKey } from '../item-ref';
import { LIMITS } from '../limits';
import { blamingOrganizations } from '../organizations/blame';
import { withBases } from '../organizations/copies';
import { fieldTaken } from '../rules/field-taken';
import { itemInUse } from '../rules/item-in-use';
import { nameReplaced } from '../rules/name-replaced';
import { nameTaken } from '../rules/name-taken';
import { unforcedCredentials } from '../rules/new-credentials';
import { packageDependencyMissing } from '../rules/package-dependency-missing';
import { packageMismatch } from '../rules/package-mismatch';
import { packageNotWritable } from '../rules/package-not-writable';
import { packageOlder } from '../rules/package-older';
import { quotaExceeded } from '../rules/quota-exceeded';
import { secretMissing } from '../rules/secret-missing';
import type { Catalog } from '../state/catalog';
import type { Stamp } from '../state/slot';
import type { Steps } from '../steps';
import { sealedReferenceOf } from '../types/datasource/credentials';
import { admitProposal, refuseAny } from './admission';
import { draftImpact } from './drafts';
import { factOf, formerTargetsAfter, hasEffect, UNSTAMPED } from './facts';
import { type Impact, impactOf } from './impact';
import { present, refusalFor, shownTo } from './present';
import { type Change, isLive, type Proposal } from './proposal';

export interface Verdict {
  /** Empty when the command changes nothing. */
  readonly facts: readonly Fact[];
  readonly advisories: readonly Finding[];
  /** The fork that has them. */
  readonly after: Catalog;
}

/** The one gate. It tries a proposal on a fork, by `evolve`, and throws a `Refusal` at the first rule that fails. */
export function* gate(
  before: Catalog,
  proposal: Proposal,
  requester: Requester,
  evolve: (catalog: Catalog, fact: Fact, stamp: Stamp) => void,
): Steps<Verdict> {
  const { packageEvents = [], purpose } = proposal;
  const changes = withBases(before, proposal.changes);
  admitProposal(before, proposal, requester);
  yield;

  const [renamed, after] = [proposal.renamed?.after ?? before, before.fork()];
  const facts: Fact[] = [];
  const record = (fact: Fact): void => {
    facts.push(fact);
    evolve(after, fact, UNSTAMPED);
  };
  const isDeletion = ({ event }: PackageEvent): boolean => event === 'PackageDeleted';
  for (const event of packageEvents) if (!isDeletion(event)) record({ event });
  if (proposal.policy) record({ event: { event: 'PolicySet', policy: proposal.policy } });
  if (proposal.upkeep) record({ event: proposal.upkeep });
  facts.push(...(proposal.changeFacts ?? []));
  const effective = changes.filter((change) => hasEffect(before.slot(change.ref), change));
  for (const change of effective) {
    record(factOf(after.slot(change.ref), change, formerTargetsAfter(renamed, change.ref, change.definition)));
    yield;
  }
  for (const { ref, storage, storageRef = ref } of changes)
    if (storage) record({ event: storageEvent(storageRef, storage) });

  refuseAny(changes, (change) =>
    change.isFollowing ? undefined : (nameTaken(before, after, change) ?? fieldTaken(renamed, after, change)),
  );
  refuseAny(changes, (change) => packageNotWritable(after, change) ?? packageMismatch(renamed, change));
  if (proposal.conflict) throw proposal.conflict;
  for (const event of packageEvents) if (isDeletion(event)) record({ event });
  yield;

  const found = yield* judge(before, after, proposal);
  const impact = softened({ ...found, errors: blamingOrganizations(after, changes, found.errors) }, proposal);
  const losses = [...effective.flatMap((change) => newLosses(renamed, change, proposal)), ...replacements(proposal)];
  const own = [
    ...(proposal.warnings ?? []),
    ...effective.flatMap((change) => newlyMissingSecret(renamed, change, requester)),
    ...quotaExceeded(before, after, effective),
    ...packageEvents.flatMap((event) =>
      'manifest' in event
        ? [...packageOlder(before, event.manifest), ...packageDependencyMissing(after, event.manifest)]
        : [],
    ),
  ];
  const advised = losses.map((loss): RawFinding => ({ ...loss, severity: 'warning' }));
  const isDraft = purpose === 'edit' || effective.some(savesDraft);
  const refuses = (finding: RawFinding): boolean =>
    !isDraft && (isError(finding) || after.policy.refuse.includes(finding.rule));
  const refusing = [...own, ...advised]
    .filter(refuses)
    .map((finding): RawFinding => ({ ...finding, severity: 'error' }));
  const credentials = unforcedCredentials(proposal, requester);
  const errors = [...credentials, ...refusing, ...shownTo(requester.caller, impact.errors)];

  const malformed = shapeFindings(changes);
  if (malformed.length > 0) {
    const keyOf = ({ item, rule, path }: RawFinding): string => `${itemKey(item)} ${rule} ${path}`;
    const listed = new Set(malformed.map(keyOf));
    throw refusalFor('INVALID_METADATA', [...malformed, ...errors.filter((error) => !listed.has(keyOf(error)))]);
  }
  // One `force` lifts both, so whoever decides on it must have seen both.
  if (losses.some(isError) && proposal.losses === 'refuse')
    throw refusalFor('DESTRUCTIVE_CHANGE', [...losses.filter(isError), ...credentials]);
  if (errors.length > 0) throw itemInUse(before, effective, errors) ?? refusalFor('INVALID_METADATA', errors);
  const advice = [...own, ...advised, ...shownTo(requester.caller, impact.advisories)];
  // The list has a limit, and a review must not lose an error to it.
  if (purpose) advice.sort((left, right) => Number(isError(right)) - Number(isError(left)));
  return { facts, after, advisories: present(advice) };
}

/** An item that an upgrade sets aside becomes a draft too, but the command is live. */
const savesDraft = ({ event, isFollowing }: Change): boolean => event === 'DraftSaved' && !isFollowing;

/** A secret that was missing already blocks nothing, like any standing finding. */
function newlyMissingSecret(
  before: Catalog,
  { ref, definition, bringsSecret }: Change,
  { holdsSecret }: Requester,
): RawFinding[] {
  if (ref.type !== 'datasource' || bringsSecret) return [];
  const isKept = sealedReferenceOf(definition?.body) === sealedReferenceOf(before.slot(ref)?.active?.body);
  return isKept ? [] : secretMissing(before, ref, definition, holdsSecret);
}

function judge(before: Catalog, after: Catalog, { changes, renamed }: Proposal): Steps<Impact> {
  const draft = changes.find(savesDraft);
  if (draft) return draftImpact(renamed?.after ?? before, draft);
  const changed = changes.filter(isLive).map(({ ref }) => ref);
  return impactOf(before, after, changed, renamed && changes.filter(isLive));
}

/** Of the errors of a change request, only those that refuse a draft refuse an edit. A review lists them all. */
function softened({ errors, advisories }: Impact, { purpose, changes }: Proposal): Impact {
  if (!purpose) return { errors, advisories };
  const edited = new Set(purpose === 'edit' ? changes.map(({ ref }) => itemKey(ref)) : []);
  const refuses = ({ refusesDraft, item }: RawFinding): boolean => refusesDraft === true && edited.has(itemKey(item));
  return { errors: errors.filter(refuses), advisories: [...errors.filter((error) => !refuses(error)), ...advisories] };
}

function shapeFindings(changes: readonly Change[]): RawFinding[] {
  const findings: RawFinding[] = [];
  for (const { ref, definition, renaming, isFollowing } of changes) {
    if (isFollowing === true || (renaming?.isAll && renaming.was?.wellFormed === false)) continue;
    if (definition?.wellFormed !== false || findings.length >= LIMITS.countedFindings) continue;
    for (const flaw of definition.flaws) if (isError(flaw)) findings.push({ item: ref, ...flaw });
  }
  return findings;
}

const replacements = ({ renamed, losses }: Proposal): RawFinding[] =>
  (renamed?.replaced.all ?? []).map(nameReplaced).filter((loss) => losses !== 'ignore' || !isError(loss));

function newLosses(before: Catalog, change: Change, { live, losses: mode }: Proposal): RawFinding[] {
  const losses = lossesOf(before, change, mode);
  if (!live || losses.length === 0) return losses;
  const real = new Set(lossesOf(live, change, mode).map(identityOf));
  return losses.filter((loss) => real.has(identityOf(loss)));
}

/** `force` lifts the errors among them. It does not lift the warnings. */
function lossesOf(catalog: Catalog, change: Change, mode: Proposal['losses']): RawFinding[] {
  const { ref, definition, event, isAskedFor } = change;
  if (definition?.wellFormed === false) return [];
  const active = catalog.slot(ref)?.active;
  if (event === 'DraftDiscarded' || !active?.type.losses || !active.wellFormed || catalog.code.item(ref)) return [];
  const { code } = catalog;
  return active.type
    .losses(code.extend(active).body, definition && code.extend(definition).body)
    .filter((loss) => (mode !== 'ignore' && !isAskedFor) || !isError(loss))
    .map((loss) => ({ ...loss, item: ref }));
}
