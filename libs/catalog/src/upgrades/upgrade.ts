import { addTo, compareText, type JsonObject } from '@metaledger/json';
import {
  type Definition,
  itemKey,
  type ItemRef,
  LIMITS,
  nameKey,
  parseItemKey,
  type RawFinding,
} from '@metaledger/model';
import type { CopyBases } from '../access/caller';
import { rehearse } from '../edits/facts';
import { isLive, type ItemEdit } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import { impactOf } from '../findings/impact';
import { ownViewpoint } from '../findings/viewpoint';
import { type Rename, Renames } from '../identity/renames';
import { culpritOf } from '../organizations/blame';
import { originalOf, withBases } from '../organizations/copies';
import type { Outcome } from '../organizations/outcome';
import { draftsFollowing } from '../renames/drafts';
import { inPresentNames } from '../renames/earlier-names';
import { TakenByOrganizations } from '../renames/new-name-taken';
import { inNewNames } from '../renames/new-names';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import { copiesOf } from '../state/own-items';
import { draftPackageOf, type Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { makingWay } from './make-way';
import { rebased } from './merge-copy';
import { describePart, partOfFinding, withoutParts } from './without-parts';

/**
 * Adds to a change of the environment what keeps organizations from blocking it. Their objects and fields make way for
 * its new names, their copies are merged, and what would break of theirs is set aside. The gate then judges the whole.
 */
export function* withOrganizations<Own extends Proposal<AnyEvent>>(
  catalog: Catalog,
  asked: Own,
  bases: CopyBases,
): Steps<{ proposal: Own; organizations: Outcome[] }> {
  if (!(asked.edits ?? []).every(isLive)) return { proposal: asked, organizations: [] };
  const { proposal, moved } = yield* makingWay(catalog, asked);
  const upgrade = new Upgrade(catalog, proposal);
  const clash = proposal.conflict instanceof TakenByOrganizations ? proposal.conflict : undefined;
  for (const { ref, rename } of clash?.holders ?? []) upgrade.freeName(ref, rename);
  yield* upgrade.mergeCopies(bases);
  yield* upgrade.setAsideBroken();

  const renamed = moved.map(({ organizationId = '', type, name, part, from, to }): Outcome => ({
    organizationId,
    type,
    name,
    outcome: 'renamed',
    ...(part && { field: from }),
    to,
  }));
  const keyOf = (outcome: Outcome): string => `${outcome.organizationId} ${nameKey(outcome)}`;
  const organizations = [...renamed, ...upgrade.outcomes()].sort((left, right) =>
    compareText(keyOf(left), keyOf(right)),
  );
  const edits = upgrade.all();
  const drafts = proposal.renamed && (yield* draftsFollowing(catalog, proposal.renamed, edits));
  const followed = proposal.renamed && { ...proposal.renamed, drafts };
  return {
    proposal: { ...proposal, conflict: clash ? undefined : proposal.conflict, edits, renamed: followed },
    organizations,
  };
}

const NAME_TAKEN = { rule: 'name-taken' };

class Upgrade {
  private readonly edits: Map<string, ItemEdit[]>;
  private readonly done = new Map<string, Outcome>();
  /** The command's own edits of organizations' items, which are taken as they are. */
  private readonly written: Set<string>;

  constructor(
    private readonly catalog: Catalog,
    private readonly proposal: Proposal<AnyEvent>,
  ) {
    const edits = withBases(catalog, proposal.edits ?? []);
    this.edits = new Map(edits.map((edit) => [itemKey(edit.ref), [edit]]));
    this.written = new Set(edits.filter(({ renaming }) => !renaming?.isAll).map(({ ref }) => itemKey(ref)));
  }

  all(): ItemEdit[] {
    return [...this.edits.values()].flat();
  }

  outcomes(): Outcome[] {
    return [...this.done.values()];
  }

  /** Sets aside an item that has a rename's new name. The organization's copy of what is renamed may take its place. */
  freeName(ref: ItemRef, { part }: Rename): void {
    const [arriving] = this.edits.get(itemKey(ref)) ?? [];
    if (part !== undefined || !arriving?.renaming?.source) return void this.setAside(ref, NAME_TAKEN);
    this.edits.delete(itemKey(ref));
    this.setAside(ref, NAME_TAKEN);
    this.edits.set(itemKey(ref), [arriving, ...(this.edits.get(itemKey(ref)) ?? []).filter((edit) => !isLive(edit))]);
  }

  *mergeCopies(earlier: CopyBases): Steps<void> {
    const { catalog, proposal } = this;
    const bases = new Map([...earlier, ...this.liveBases()]);
    const after = yield* rehearse(catalog, this.all());
    const named = [...(proposal.named ?? []), ...(proposal.edits ?? []).map(({ ref }) => ref)];
    const originals = new Map(
      named.filter((ref) => ref.organizationId === undefined).map((ref) => [nameKey(ref), ref]),
    );
    for (const ref of [...originals.values()].flatMap((original) => copiesOf(after, original))) {
      const [slot, original] = [after.slot(ref), originalOf(after, ref)];
      if (!slot?.active || !original || slot.copiedFrom === original.hash || this.written.has(itemKey(ref))) continue;
      if (this.done.has(itemKey(ref))) continue;
      const [renamed] = this.edits.get(itemKey(ref)) ?? [];
      const { edit } = rebased(after, slot, original, bases);
      if (!edit.definition.wellFormed || Buffer.byteLength(edit.definition.text) > LIMITS.itemBytes)
        this.setAside(ref, { rule: 'shape' });
      else this.note(ref, 'merged', [{ ...renamed, ...edit, cause: { kind: 'upgraded' } }]);
      yield;
    }
  }

  /** What is set aside may be needed by more of the organization's items, so this goes on until nothing breaks. */
  *setAsideBroken(): Steps<void> {
    const { catalog, proposal } = this;
    for (let suspects = this.all().map(({ ref }) => ref); suspects.length > 0;) {
      const live = this.all().filter(isLive);
      const after = yield* rehearse(catalog, live);
      const { errors } = yield* impactOf(catalog, after, suspects, proposal.renamed && live);
      const causes = new Map<string, RawFinding[]>();
      for (const error of errors) {
        const culprit = culpritOf(after, error);
        if (culprit) addTo(causes, itemKey(culprit), error);
        yield;
      }
      suspects = [...causes].flatMap(([key, own]) =>
        this.setAsideFor(parseItemKey(key), after, own) ? parseItemKey(key) : [],
      );
    }
  }

  /** The bodies that the command replaces, which copies that are level started from. */
  private liveBases(): [string, { body: JsonObject; seq: number }][] {
    const shared = this.all().filter(({ ref }) => ref.organizationId === undefined);
    const seq = Number.MAX_SAFE_INTEGER;
    return shared.flatMap(({ ref, renaming }) => {
      const { active } = renaming?.source ?? this.catalog.slot(ref) ?? {};
      return active?.type.perOrganization ? [[active.hash, { body: active.body, seq }]] : [];
    });
  }

  /** Of an object or an extension, only the parts that break go, so that the rest of its values stay. */
  private setAsideFor(ref: ItemRef, after: Catalog, errors: readonly RawFinding[]): boolean {
    const [definition, [cause = NAME_TAKEN]] = [after.slot(ref)?.active, errors];
    const parts = errors.map(({ item, path }) =>
      definition && itemKey(item) === itemKey(ref) ? partOfFinding(definition, path) : undefined,
    );
    if (!definition || parts.includes(undefined)) return this.setAside(ref, cause);
    const broken = new Set(parts as string[]);
    const rest = withoutParts(definition, broken);
    if (!rest.wellFormed || rest.hash === definition.hash) return this.setAside(ref, cause);
    return this.setAside(ref, cause, { rest, parts: [...broken].map((part) => describePart(definition, part)) });
  }

  /** The whole body becomes the draft. A draft that is there already stays, since the history still has the item. */
  private setAside(
    ref: ItemRef,
    { rule, target }: Pick<RawFinding, 'rule' | 'target'>,
    partly?: { rest: Definition; parts: string[] },
  ): boolean {
    const [key, earlier] = [itemKey(ref), this.done.get(itemKey(ref))];
    if (this.written.has(key) || (earlier?.outcome === 'set_aside' && !earlier.parts)) return false;
    const [first, drafted] = this.edits.get(key) ?? [];
    const slot: Slot | undefined = first?.renaming?.source ?? this.catalog.slot(ref);
    if (!slot?.active) return false;

    const parts = partly && [...(earlier?.parts ?? []), ...partly.parts];
    // Whatever goes after the first part goes because of it.
    const now = { version: slot.activeVersion, rule, target, ...first?.setAside?.at(-1), parts };
    const setAside = [...(slot.setAside ?? []), now].slice(-LIMITS.suggestions);
    const about = { ref, packageId: slot.packageId, cause: { kind: 'upgraded' }, setAside } as const;
    // The draft is in today's names, unless it is a copy that was merged or has lost its name.
    const whole =
      (drafted?.draftedBy === undefined ? drafted?.definition : undefined) ??
      (first?.cause.kind === 'renamed' ? first.definition : undefined) ??
      slot.active;
    const definition = whole.body.name === ref.name ? whole : whole.withBody({ ...whole.body, name: ref.name });
    const draft: ItemEdit = {
      ...about,
      event: 'DraftSaved',
      definition,
      copiedFrom: slot.copiedFrom,
      cause: { kind: 'upgraded', baseHash: partly?.rest.hash },
    };
    const live: ItemEdit = partly
      ? { ...first, ...about, event: 'ItemSaved', definition: partly.rest }
      : { ...about, event: 'ItemDeleted', identities: first?.identities };
    this.note(ref, 'set_aside', [live, ...this.draftFor(draft, slot)], {
      version: slot.activeVersion,
      ...(parts && { parts }),
    });
    return true;
  }

  /** A draft that was level stays so, and so can still be published with all that it has. */
  private draftFor(whole: ItemEdit, { active }: Slot): ItemEdit[] {
    const slot = this.catalog.slot(whole.ref);
    if (!slot?.draft) return [whole];
    const { definition, baseHash, copiedFrom, actor: draftedBy, seq } = slot.draft;
    const isLevel =
      baseHash === active?.hash && inPresentNames(this.catalog, whole.ref, definition, seq).definition === definition;
    const renames = this.proposal.renamed?.renames ?? new Renames([]);
    const carried = inNewNames(
      ownViewpoint(this.catalog, whole.ref.organizationId),
      renames,
      whole.ref,
      definition,
    ).definition;
    return isLevel && slot.active === active
      ? [{ ...whole, definition: carried, packageId: draftPackageOf(slot), copiedFrom, draftedBy }]
      : [];
  }

  private note(ref: ItemRef, outcome: Outcome['outcome'], edits: ItemEdit[], more?: Partial<Outcome>): void {
    const { type, name, organizationId = '' } = ref;
    this.edits.set(itemKey(ref), edits);
    this.done.set(itemKey(ref), { organizationId, type, name, outcome, ...more });
  }
}
