import { compareText, type JsonObject } from '@metaledger/json';
import { itemKey, type ItemRef, LIMITS, nameKey, Refusal } from '@metaledger/model';
import type { CopyBases } from '../access/caller';
import { rehearse } from '../edits/facts';
import { isLive, type ItemEdit } from '../edits/item-edit';
import type { Proposal } from '../edits/proposal';
import { impactOf } from '../findings/impact';
import type { Rename } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import { copiesOf } from '../state/own-items';
import type { Slot } from '../state/slot';
import type { Steps } from '../state/steps';
import { culpritOf } from './blame';
import { originalOf, rebased, withBases } from './copies';

/** What an upgrade does to one item of an organization. */
export interface Outcome {
  organizationId: string;
  type: string;
  name: string;
  outcome: 'merged' | 'set_aside';
  /** For an item that is set aside, the version in its history that has its body. */
  version?: number;
}

/**
 * Adds to a change of the environment what keeps organizations from blocking it: their copies are merged, and their
 * items that would break are set aside as drafts. The gate then judges the whole, so no finding is lifted.
 */
export function* withOrganizations<Own extends Proposal<AnyEvent>>(
  catalog: Catalog,
  proposal: Own,
  bases: CopyBases,
): Steps<{ proposal: Own; organizations: Outcome[] }> {
  if (!(proposal.edits ?? []).every(isLive)) return { proposal, organizations: [] };
  const upgrade = new Upgrade(catalog, proposal);
  const clash = proposal.conflict instanceof TakenByOrganizations ? proposal.conflict : undefined;
  for (const { ref, rename } of clash?.holders ?? []) upgrade.freeName(ref, rename);
  yield* upgrade.mergeCopies(bases);
  yield* upgrade.setAsideBroken();
  const conflict = clash ? undefined : proposal.conflict;
  return { proposal: { ...proposal, conflict, edits: upgrade.all() }, organizations: upgrade.outcomes() };
}

/** Only organizations' items hold the new names, so an upgrade can set them aside. */
export class TakenByOrganizations extends Refusal {
  constructor(
    { code, message, issues }: Refusal,
    readonly holders: readonly { ref: ItemRef; rename: Rename }[],
  ) {
    super(code, message, issues);
  }
}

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
    const keyOf = (outcome: Outcome): string => `${outcome.organizationId} ${nameKey(outcome)}`;
    return [...this.done.values()].sort((left, right) => compareText(keyOf(left), keyOf(right)));
  }

  /** Sets aside an item that has a rename's new name. The organization's copy of what is renamed may take its place. */
  freeName(ref: ItemRef, { part }: Rename): void {
    const [arriving] = this.edits.get(itemKey(ref)) ?? [];
    if (part !== undefined || !arriving?.renaming?.source) return void this.setAside(ref);
    this.edits.delete(itemKey(ref));
    this.setAside(ref);
    this.edits.set(itemKey(ref), [arriving, ...(this.edits.get(itemKey(ref)) ?? []).filter((edit) => !isLive(edit))]);
  }

  *mergeCopies(earlier: CopyBases): Steps<void> {
    const { catalog, proposal } = this;
    const bases = new Map([...earlier, ...this.renamedBases()]);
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
      const { edit } = rebased(catalog, slot, original, bases);
      if (!edit.definition.wellFormed || Buffer.byteLength(edit.definition.text) > LIMITS.itemBytes) this.setAside(ref);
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
    return (this.proposal.renamed?.edits ?? []).flatMap(({ ref, definition, renaming }) =>
      ref.organizationId === undefined && definition && renaming?.was ? [[renaming.was.hash, definition.body]] : [],
    );
  }

  /** A draft that is there already stays, since the history still has the item. */
  private setAside(ref: ItemRef): boolean {
    const key = itemKey(ref);
    if (this.written.has(key) || this.done.get(key)?.outcome === 'set_aside') return false;
    const { renaming } = this.edits.get(key)?.[0] ?? {};
    const slot: Slot | undefined = renaming?.source ?? this.catalog.slot(ref);
    if (!slot?.active) return false;
    const about = { ref, packageId: slot.packageId, cause: { kind: 'upgraded' } } as const;
    const removal: ItemEdit = { ...about, event: 'ItemDeleted' };
    const definition =
      slot.active.body.name === ref.name ? slot.active : slot.active.withBody({ ...slot.active.body, name: ref.name });
    const draft: ItemEdit = { ...about, event: 'DraftSaved', definition, copiedFrom: slot.copiedFrom };
    this.note(ref, 'set_aside', this.catalog.slot(ref)?.draft ? [removal] : [removal, draft], slot.activeVersion);
    return true;
  }

  private note(ref: ItemRef, outcome: Outcome['outcome'], edits: ItemEdit[], version?: number): void {
    const { type, name, organizationId = '' } = ref;
    this.edits.set(itemKey(ref), edits);
    this.done.set(itemKey(ref), { organizationId, type, name, outcome, ...(version && { version }) });
  }
}
