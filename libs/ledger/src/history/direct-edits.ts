import { Inject, Injectable } from '@nestjs/common';
import {
  activeIn,
  type Apply,
  Catalog,
  type ChangeId,
  changeRequestOf,
  type Decision,
  type DirectEdit,
  type DirectEdits,
  identify,
} from '@metaledger/catalog';
import { EVENT_LOG, type EventLog, HashChainedStream } from '@metaledger/event-log';
import { type Bundle, type Definition, itemKey, type ItemRef, refOf } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import { definitionIn } from '../commit';
import type { CatalogHistory } from './catalog-history';
import { HistoryIndex } from './history-index';
import type { ItemTrail } from './item-trail';

/** A record of the `applies` stream: files had these items just as they were at `at`, so there was nothing to commit for them. */
interface Confirmation {
  events: { event: 'EditsConfirmed'; at: number; items: string[] }[];
}

/** Knows which items were changed in another way since files last had them. */
@Injectable()
export class DirectEditFinder {
  private readonly notes: HashChainedStream<Confirmation>;
  private readonly confirmedAt = new Map<string, number>();

  constructor(
    @Inject(EVENT_LOG) log: EventLog,
    clock: Clock,
    private readonly index: HistoryIndex,
    private readonly catalog: Catalog,
  ) {
    this.notes = new HashChainedStream<Confirmation>(log, clock, 'applies', (entries) => {
      for (const { at, items } of entries.flatMap(({ header }) => header.events))
        for (const key of items) this.confirmedAt.set(key, at);
    });
  }

  /** Those among the items that a bundle could replace, rename or prune. */
  async ofBundle(history: CatalogHistory, command: Apply): Promise<DirectEdits> {
    const { bundle, prune, packageId } = command;
    if (this.index.firstApply === undefined) return new Map();
    const differing = bundle.items.filter(
      ({ ref, definition }) => definition.hash !== this.catalog.slot(ref)?.active?.hash,
    );
    const renamed = identify(this.catalog, bundle.items).renames.map(refOf);
    const packageIds = prune ? [packageId ?? [], bundle.packages.map(({ id }) => id)].flat() : [];
    const members = packageIds.flatMap((id) => activeIn(this.catalog, id));
    return this.among(history, [...[...differing, ...members].map(({ ref }) => ref), ...renamed]);
  }

  /** Those among the items that applies have put in a change request. */
  ofChange(history: CatalogHistory, id: ChangeId): Promise<DirectEdits> {
    const request = changeRequestOf(this.catalog, id);
    const applied = [...(request?.edits.values() ?? [])]
      .filter(({ command }) => command === 'apply')
      .map(({ ref }) => ref);
    return this.among(history, applied.length > 0 ? [...applied, ...(request?.allRenames() ?? [])] : []);
  }

  /** Files that match an edited item have taken the edit in, so they may change it later. That is no commit, since nothing changes. */
  async confirm({ items }: Bundle, { edits, before }: Decision, at: number): Promise<void> {
    const changed = new Set(edits.map(({ ref }) => itemKey(ref)));
    const matching = (): string[] =>
      items
        .filter(
          ({ ref }) => !changed.has(itemKey(ref)) && before.slot(ref)?.active && this.lastEditOf(ref, at) !== undefined,
        )
        .map(({ ref }) => itemKey(ref));
    if (this.index.firstApply === undefined || matching().length === 0) return;
    await this.notes.write(() =>
      matching().length > 0 ? { events: [{ event: 'EditsConfirmed', at, items: matching() }] } : undefined,
    );
  }

  private async among(history: CatalogHistory, refs: readonly ItemRef[]): Promise<DirectEdits> {
    const edited = refs.filter((ref) => this.lastEditOf(ref) !== undefined);
    if (edited.length > 0) await this.notes.sync();
    const found = new Map<string, DirectEdit>();
    for (const ref of edited) {
      const [seq, trail] = [this.lastEditOf(ref), this.index.trails.get(itemKey(ref))];
      if (seq === undefined || !trail || found.has(itemKey(ref))) continue;
      const { actor } = await history.reader.commit(seq);
      const { applied, appliedAt } = await this.lastApplied(history, trail);
      found.set(itemKey(ref), { actor, seq, applied: applied?.isErased ? undefined : applied, appliedAt });
    }
    return found;
  }

  /** The commit that last changed an item, unless files have had the item as it is since. */
  private lastEditOf(ref: ItemRef, head = this.index.seq): number | undefined {
    const { trails, firstApply = Infinity } = this.index;
    const trail = trails.get(itemKey(ref));
    if (!trail) return undefined;
    const writtenBy = (seq: number): number => trail.seqOf(trail.activeVersionAt(seq)) ?? 0;
    const [last, { applied }] = [writtenBy(head), trail];
    if (last <= Math.max(applied ? 0 : firstApply, this.confirmedAt.get(itemKey(ref)) ?? 0)) return undefined;
    if (applied && applied.hash === trail.activeHash) return undefined;
    // A merge keeps an edit that was made while its change was open.
    return last === applied?.liveAt ? writtenBy(last - 1) || last : last;
  }

  private async lastApplied(
    history: CatalogHistory,
    trail: ItemTrail,
  ): Promise<{ applied?: Definition; appliedAt: number }> {
    const { ref, applied } = trail;
    const seen = Math.max(this.confirmedAt.get(itemKey(ref)) ?? 0, applied ? 0 : (this.index.firstApply ?? 0));
    if (!applied || seen > applied.liveAt)
      return { applied: await history.bodyOf(ref, trail.activeVersionAt(seen)), appliedAt: seen };
    const { seq, hash } = applied;
    let body: Definition | undefined;
    if (hash !== undefined)
      await history.reader.eachOpened([seq], ({ bodies }) => {
        body = definitionIn(bodies, this.catalog.types, { ...ref, hash });
      });
    return { applied: body, appliedAt: seq };
  }
}
