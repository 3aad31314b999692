import { type Identities, itemKey, type ItemRef, PART_KINDS } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';
import type { Proposal, Renamed } from '../edits/proposal';
import type { Identified } from '../identity/identify';
import { type Rename, Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import { inSteps, type Steps } from '../state/steps';
import { draftsFollowing } from './drafts';
import { follow, touchedBy } from './follow';
import { replacedInUse } from './name-replaced';
import { nameHeld, TakenByOrganizations } from './new-name-taken';
import { notRewritten } from './not-rewritten';

/**
 * Proposes a command whose bodies have been identified. `propose` is given the catalog as it is after their renames.
 * The items that it `replaces` whole may give way to a rename, and lose parts to one.
 */
export function* withRenames<Own extends Proposal<AnyEvent>>(
  catalog: Catalog,
  { renames, replaced }: Pick<Identified, 'renames' | 'replaced'>,
  propose: (renamed: Catalog) => Own | Steps<Own>,
  replaces: (ref: ItemRef) => boolean = () => false,
): Steps<Own> {
  if (renames.length === 0 && replaced.length === 0) return yield* inSteps(propose(catalog));
  const renamed = yield* withReplaced(catalog, yield* follow(catalog, renames, replaces), replaced, replaces);
  return yield* proposalOf(catalog, renamed, yield* inSteps(propose(renamed.after)));
}

/** Adds what gives way with no rename, and refuses if anything that gives way is still needed. */
export function* withReplaced(
  catalog: Catalog,
  renamed: Renamed,
  more: readonly Rename[],
  replaces: (ref: ItemRef) => boolean,
): Steps<Renamed> {
  const replaced = new Renames([...renamed.replaced.all, ...more]);
  const users = (yield* touchedBy(catalog, replaced)).filter((ref) => !replaces(ref));
  const kept = more.find((one) => !replaces(one));
  const own = kept ? nameHeld(kept) : replacedInUse(catalog, replaced, users);
  return {
    ...renamed,
    replaced,
    refusal: renamed.refusal instanceof TakenByOrganizations ? (own ?? renamed.refusal) : (renamed.refusal ?? own),
  };
}

/** One proposal, for renames and for what a command does after them. */
export function* proposalOf<Own extends Proposal<AnyEvent>>(catalog: Catalog, renamed: Renamed, own: Own): Steps<Own> {
  if (renamed.asked.length === 0 && renamed.replaced.all.length === 0) return own;
  const edits = combine(renamed.edits, own.edits ?? []);
  const drafts = yield* draftsFollowing(catalog, renamed, edits);
  const findings = [...(own.findings ?? []), ...(yield* notRewritten(catalog, renamed.renames, edits, drafts))];
  return { ...own, edits, findings, renamed: { ...renamed, drafts }, conflict: own.conflict ?? renamed.refusal };
}

/** One edit for each name, the command's own first. A body that the command gives is taken as it is written. */
export function combine(renamed: readonly ItemEdit[], own: readonly ItemEdit[]): ItemEdit[] {
  const rest = new Map(renamed.map((edit) => [itemKey(edit.ref), edit]));
  const combined = own.map((edit): ItemEdit => {
    const first = rest.get(itemKey(edit.ref));
    if (!first) return edit;
    rest.delete(itemKey(edit.ref));
    const identities = together(first.identities, edit.identities);
    if (!edit.definition) return { ...(first.definition ? edit : first), identities };
    const isAll = edit.definition.sameAs(first.definition) && edit.packageId === first.packageId;
    const renaming = { ...first.renaming, isAll, pinned: isAll ? first.renaming?.pinned : undefined };
    return { ...edit, renaming, identities };
  });
  return [...combined, ...rest.values()];
}

function together(first: Identities | undefined, second: Identities | undefined): Identities | undefined {
  if (!first || !second) return first ?? second;
  const parts = PART_KINDS.flatMap((part) =>
    first[part] && second[part] ? [[part, { ...first[part], ...second[part] }] as const] : [],
  );
  return { ...first, ...second, ...Object.fromEntries(parts) };
}
