import { addTo, quote, sameJson } from '@metaledger/json';
import { identityOf, itemKey, itemRef, type ItemRef, LIMITS, nameKey, type RawFinding } from '@metaledger/model';
import { isOnlyRenamed, type ItemEdit } from '../edits/item-edit';
import { refusesUnder } from '../policy/policy';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import type { Steps } from '../state/steps';
import { topics } from '../state/topics';
import { findingsOf } from './findings-of';
import { ruledBy } from './host-rules';
import { breaksIn, divergentViews } from './organization-views';

export interface Impact {
  /** Errors that the change adds. */
  errors: RawFinding[];
  /** Warnings that it adds, and whatever the changed items carry on having. */
  advisories: RawFinding[];
}

type Standing = (ref: ItemRef) => (finding: RawFinding) => boolean;

/** Compares two catalogs, looking only at the changed items and at what depends on them. */
export function* impactOf(
  before: Catalog,
  after: Catalog,
  changed: readonly ItemRef[],
  withRenames?: readonly ItemEdit[],
): Steps<Impact> {
  const standing: Standing = withRenames
    ? standingThroughRenames(before, withRenames)
    : (ref) => standingFor(before, ref);
  // Nobody has edited these, so what they had already is no news.
  const onlyRenamed = new Set(withRenames?.filter(isOnlyRenamed).map(({ ref }) => itemKey(ref)));
  const impact: Impact = { errors: [], advisories: [] };
  const changedKeys = new Set(changed.map(itemKey));
  const reported = new Set<string>();
  for (const suspect of yield* suspectsOf(before, after, changed)) {
    yield;
    if (impact.errors.length >= LIMITS.countedFindings) break;
    const findings = findingsOf(after, suspect);
    if (findings.every(({ isGuess, item }) => isGuess && changedKeys.has(itemKey(item)))) continue;
    const wasStanding = standing(suspect);
    for (const finding of findings) {
      const [added, holderChanged] = [!wasStanding(finding), changedKeys.has(itemKey(finding.item))];
      // A guess counts only if it used to be right.
      if (finding.isGuess && (!added || holderChanged)) continue;
      const blocks = added && refusesUnder(after, finding);
      if (!blocks && impact.advisories.length >= LIMITS.findings) continue;
      const key = `${itemKey(finding.item)} ${finding.path} ${identityOf(finding)} ${blocks}`;
      if (reported.has(key) || !(added || (holderChanged && !onlyRenamed.has(itemKey(finding.item))))) continue;
      reported.add(key);
      const path = holderChanged ? finding.path : (finding.pathInTarget ?? finding.path);
      impact[blocks ? 'errors' : 'advisories'].push({
        ...seenFrom(suspect, finding),
        path,
        ...(blocks && { severity: 'error' }),
      });
    }
  }
  return impact;
}

/** Whether a name's holder had a finding already. An item of the environment also keeps those that it has there. */
export function standingFor(catalog: Catalog, ref: ItemRef): (finding: RawFinding) => boolean {
  const keyOf = (finding: RawFinding): string => `${itemKey(finding.item)} ${identityOf(finding)}`;
  const views = ref.organizationId === undefined ? [ref] : [ref, itemRef(ref.type, ref.name)];
  const standing = new Set(views.flatMap((view) => findingsOf(catalog, view)).map(keyOf));
  return (finding) => standing.has(keyOf(finding));
}

/** A rename changes the words of a finding. So across one, an item may keep as many findings of each rule as it had. */
function standingThroughRenames(catalog: Catalog, edits: readonly ItemEdit[]): Standing {
  const formerNames = new Map(edits.map(({ ref, renaming }) => [itemKey(ref), renaming?.source?.ref.name]));
  const kindOf = ({ rule, isGuess, severity }: RawFinding): string => `${rule} ${isGuess === true} ${severity ?? ''}`;
  return (ref) => {
    const name = formerNames.get(itemKey(ref)) ?? formerNames.get(nameKey(ref)) ?? ref.name;
    const left = new Map<string, RawFinding[]>();
    for (const finding of findingsOf(catalog, { ...ref, name })) addTo(left, kindOf(finding), finding);
    return (finding) => left.get(kindOf(finding))?.pop() !== undefined;
  };
}

/** Says so when a finding of the environment's item shows only in one organization. */
export function seenFrom({ organizationId }: ItemRef, finding: RawFinding): RawFinding {
  if (organizationId === undefined || finding.item.organizationId !== undefined) return finding;
  return {
    ...finding,
    seenIn: organizationId,
    message: `In organization ${quote(organizationId)}: ${finding.message}`,
  };
}

/** The names whose findings may differ, each with the organization to judge it in. The environment comes first. */
function* suspectsOf(before: Catalog, after: Catalog, changed: readonly ItemRef[]): Steps<ItemRef[]> {
  const suspects = new Map(changed.map((ref) => [itemKey(ref), ref]));
  const asked = new Set<string>();
  for (const ref of withExtendedObjects([before, after], changed)) {
    yield;
    if (!namesOf(before, ref).some((name) => before.hasHolders(topics.referringTo(name)))) continue;
    if (sameJson(before.served(ref)?.definition.surface, after.served(ref)?.definition.surface)) continue;
    const isBroken = ref.organizationId === undefined ? undefined : breaksIn(after, ref.organizationId);
    for (const holder of dependantsOf(before, ref, asked)) {
      const organizationId = ref.organizationId ?? holder.organizationId;
      const suspect = itemRef(holder.type, holder.name, organizationId);
      if (holder.organizationId !== undefined || (isBroken?.(suspect) ?? true)) suspects.set(itemKey(suspect), suspect);
    }
  }
  if (before.ruleReads) for (const ref of yield* ruledBy(before, changed, after)) suspects.set(itemKey(ref), ref);
  const shared = [...suspects.values()].filter((ref) => ref.organizationId === undefined);
  for (const ref of shared) {
    yield;
    for (const view of divergentViews(after, ref)) suspects.set(itemKey(view), view);
  }
  return [...shared, ...[...suspects.values()].filter((ref) => ref.organizationId !== undefined)];
}

/** Others depend on an extension through its object. */
export function withExtendedObjects(catalogs: readonly Catalog[], refs: readonly ItemRef[]): readonly ItemRef[] {
  const objects = refs.flatMap((ref) =>
    catalogs.flatMap((catalog) => extendedBy(ref, catalog.slot(ref)?.active) ?? []),
  );
  return objects.length === 0 ? refs : [...new Map([...refs, ...objects].map((ref) => [itemKey(ref), ref])).values()];
}

/**
 * The items that may depend on `target`: directly, or through a lookup or a dataset that leads to it.
 * `asked` spares a large batch from listing the listeners of one topic again and again.
 */
export function dependantsOf(catalog: Catalog, target: ItemRef, asked = new Set<string>()): ItemRef[] {
  const direct = namesOf(catalog, target).flatMap((name) =>
    catalog.holders(topics.referringTo(name), target.organizationId),
  );
  const indirect = direct.flatMap((holder) =>
    (catalog.served(holder)?.definition.relaysFor(target) ?? []).flatMap((topic) => {
      const question = `${target.organizationId ?? ''}/${topic}`;
      if (asked.has(question)) return [];
      asked.add(question);
      return catalog.holders(topic, target.organizationId);
    }),
  );
  return [...direct, ...indirect];
}

/** An item's own name, and those of the entries that it yields. */
export function namesOf(catalog: Catalog, ref: ItemRef): ItemRef[] {
  const entries = catalog.types.find(ref.type)?.entries && catalog.served(ref)?.definition.entries;
  return [ref, ...[...(entries?.keys() ?? [])].map((name) => ({ ...ref, name }))];
}
