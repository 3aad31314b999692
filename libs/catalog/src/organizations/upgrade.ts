import type { CopyBases } from '../caller';
import { rehearse } from '../gate/facts';
import { impactOf } from '../gate/impact';
import { type Change, isLive, type Outcome, type Proposal } from '../gate/proposal';
import { itemKey, type ItemRef, nameKey } from '../item-ref';
import { compareText, type JsonObject } from '../json/json';
import { LIMITS } from '../limits';
import { copiesOf } from '../reads/diagnostics';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';
import type { Steps } from '../steps';
import { culpritOf } from './blame';
import { originalOf, rebased, withBases } from './copies';
import type { Rename } from '../renames/renames';
import { TakenByOrganizations } from '../rules/new-name-taken';

/**
 * Adds to a change of the environment what keeps organizations from blocking it: their copies are merged, and their
 * items that would break are set aside as drafts. The gate then judges the whole, so no finding is lifted.
 */
export function* withOrganizations(catalog: Catalog, proposal: Proposal, bases: CopyBases): Steps<Proposal> {
  if (!proposal.changes.every(isLive)) return { ...proposal, organizations: [] };
  const upgrade = new Upgrade(catalog, proposal);
  const clash = proposal.conflict instanceof TakenByOrganizations ? proposal.conflict : undefined;
  for (const { ref, rename } of clash?.holders ?? []) upgrade.freeName(ref, rename);
  yield* upgrade.mergeCopies(bases);
  yield* upgrade.setAsideBroken();
  return {
    ...proposal,
    conflict: clash ? undefined : proposal.conflict,
    changes: upgrade.all(),
    organizations: upgrade.outcomes(),
  };
}

class Upgrade {
  private readonly changes: Map<string, Change[]>;
  private readonly done = new Map<string, Outcome>();
  /** The command's own edits of organizations' items, which are taken as they are. */
  private readonly written: Set<string>;

  constructor(
    private readonly catalog: Catalog,
    private readonly proposal: Proposal,
  ) {
    const changes = withBases(catalog, proposal.changes);
    this.changes = new Map(changes.map((change) => [itemKey(change.ref), [change]]));
    this.written = new Set(changes.filter(({ renaming }) => !renaming?.isAll).map(({ ref }) => itemKey(ref)));
  }

  all(): Change[] {
    return [...this.changes.values()].flat();
  }

  outcomes(): Outcome[] {
    const keyOf = (outcome: Outcome): string => `${outcome.organizationId} ${nameKey(outcome)}`;
    return [...this.done.values()].sort((left, right) => compareText(keyOf(left), keyOf(right)));
  }

  /** Sets aside an item that has a rename's new name. The organization's copy of what is renamed may take its place. */
  freeName(ref: ItemRef, { part }: Rename): void {
    const [arriving] = this.changes.get(itemKey(ref)) ?? [];
    if (part !== undefined || !arriving?.renaming?.source) return void this.setAside(ref);
    this.changes.delete(itemKey(ref));
    this.setAside(ref);
    this.changes.set(itemKey(ref), [
      arriving,
      ...(this.changes.get(itemKey(ref)) ?? []).filter((change) => !isLive(change)),
    ]);
  }

  *mergeCopies(earlier: CopyBases): Steps<void> {
    const { catalog, proposal } = this;
    const bases = new Map([...earlier, ...this.renamedBases()]);
    const after = yield* rehearse(catalog, this.all());
    const named = [...(proposal.named ?? []), ...proposal.changes.map(({ ref }) => ref)];
    const originals = new Map(
      named.filter((ref) => ref.organizationId === undefined).map((ref) => [nameKey(ref), ref]),
    );
    for (const ref of [...originals.values()].flatMap((original) => copiesOf(after, original))) {
      const [slot, original] = [after.slot(ref), originalOf(after, ref)];
      if (!slot?.active || !original || slot.copiedFrom === original.hash || this.written.has(itemKey(ref))) continue;
      if (this.done.has(itemKey(ref))) continue;
      const [renamed] = this.changes.get(itemKey(ref)) ?? [];
      const { change } = rebased(catalog, slot, original, bases);
      if (!change.definition.wellFormed || Buffer.byteLength(change.definition.text) > LIMITS.itemBytes)
        this.setAside(ref);
      else this.note(ref, 'merged', [{ ...renamed, ...change, isFollowing: true }]);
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
      suspects = [];
      for (const error of errors) {
        const culprit = culpritOf(after, error);
        if (culprit && this.setAside(culprit)) suspects.push(culprit);
        yield;
      }
    }
  }

  /** The command's renames have rewritten the copies, so they are compared with an original that has the new names too. */
  private renamedBases(): [string, JsonObject][] {
    return (this.proposal.renamed?.changes ?? []).flatMap(({ ref, definition, renaming }) =>
      ref.organizationId === undefined && definition && renaming?.was ? [[renaming.was.hash, definition.body]] : [],
    );
  }

  /** A draft that is there already stays, since the history still has the item. */
  private setAside(ref: ItemRef): boolean {
    const key = itemKey(ref);
    if (this.written.has(key) || this.done.get(key)?.outcome === 'set_aside') return false;
    const { renaming } = this.changes.get(key)?.[0] ?? {};
    const slot: Slot | undefined = renaming?.source ?? this.catalog.slot(ref);
    if (!slot?.active) return false;
    const about = { ref, packageId: slot.packageId, isFollowing: true };
    const removal: Change = { ...about, event: 'ItemDeleted', isAskedFor: true };
    const definition =
      slot.active.body.name === ref.name ? slot.active : slot.active.withBody({ ...slot.active.body, name: ref.name });
    const draft: Change = { ...about, event: 'DraftSaved', definition, copiedFrom: slot.copiedFrom };
    this.note(ref, 'set_aside', this.catalog.slot(ref)?.draft ? [removal] : [removal, draft], slot.activeVersion);
    return true;
  }

  private note(ref: ItemRef, outcome: Outcome['outcome'], changes: Change[], version?: number): void {
    const { type, name, organizationId = '' } = ref;
    this.changes.set(itemKey(ref), changes);
    this.done.set(itemKey(ref), { organizationId, type, name, outcome, ...(version && { version }) });
  }
}
