import { Injectable } from '@nestjs/common';
import {
  basesWanted,
  bodyHashOf,
  type Catalog,
  type CatalogEvent,
  type CatalogFact,
  CatalogState,
  changesActive,
  Code,
  type CopyBases,
  evolve,
  isItemEvent,
  type ItemEvent,
  itemNames,
  kindOf,
  type PastItem,
  type Slot,
  type Stamp,
  UNSTAMPED,
} from '@metaledger/catalog';
import { addTo, type JsonObject, nameAt } from '@metaledger/json';
import { type Definition, ERASED_KEY, itemKey, type ItemRef, type TypeRegistry } from '@metaledger/model';
import { heap, inSlices, ReadQueue, WeakCache } from '@metaledger/platform';
import { type Commit, factOf } from '../commit';
import { ChangeHistory } from './change-history';
import { CodeHistory } from './code-history';
import { CommitReader } from './commit-reader';
import { HistoryIndex } from './history-index';
import type { ItemTrail } from './item-trail';
import type { VersionRun } from './rename-index';

/** With more items than this, a past catalog is built in its turn, and shared. */
const FEW_ITEMS = 100;
const BASES_AT_ONCE = 100;

/** The catalog as it was. A boot uses it too, to build the catalog as it is at the head. */
@Injectable()
export class CatalogHistory {
  readonly codes: CodeHistory;
  readonly changes: ChangeHistory;
  private readonly types: TypeRegistry;
  private readonly queue = new ReadQueue(1);
  private readonly catalogs = new WeakCache<string, Catalog>(16);

  constructor(
    private readonly index: HistoryIndex,
    readonly reader: CommitReader,
    private readonly live: CatalogState,
  ) {
    this.types = live.types;
    this.codes = new CodeHistory(this.types, index, reader);
    this.changes = new ChangeHistory(index, reader);
  }

  /**
   * Hands over what was served at `seq`, with the code of that time. `types` narrows it to the stored items of some
   * types. The next large catalog is built only once `work` is done.
   */
  withCatalogAt<Result>(
    seq: number,
    types: readonly string[] | undefined,
    work: (catalog: Catalog) => Result | Promise<Result>,
  ): Promise<Result> {
    const key = `${seq} ${types?.join() ?? '*'} ${this.index.erasures.all.length}`;
    const trails = (): ItemTrail[] =>
      [...this.index.trails.values()].filter(({ ref }) => types?.includes(ref.type) ?? true);
    return this.inTurn(types ? trails().length : this.index.trails.size, async () =>
      work(this.catalogs.get(key) ?? this.catalogs.set(key, await this.build(seq, trails()))),
    );
  }

  /** The catalog at `seq` with only a few stored items, and for objects the extensions of their scopes. */
  catalogWith(seq: number, refs: readonly ItemRef[]): Promise<Catalog> {
    const scopes = new Set(refs.filter(({ type }) => type === 'object').map(({ organizationId }) => organizationId));
    const extensions = [...scopes].flatMap((scope) => this.index.extensionTrails.get(scope) ?? []);
    return this.build(seq, [...this.trailsOf(refs), ...extensions]);
  }

  /** Hands over the catalog at two moments, with only the stored items that can differ between them. */
  async compare<Result>(
    from: number,
    to: number,
    work: (before: Catalog, after: Catalog) => Promise<Result>,
  ): Promise<Result> {
    const { index } = this;
    // Other code may shadow other items.
    const sameCode = (await this.fingerprintAt(from)) === (await this.fingerprintAt(to));
    const switched = new Set(index.packagesSwitchedBetween(from, to).flatMap((id) => index.trailsEverIn(id)));
    const trails = [...index.trails.values()].filter(
      (trail) => !sameCode || switched.has(trail) || trail.versionAt(from) !== trail.versionAt(to),
    );
    return this.inTurn(trails.length, async () => work(await this.build(from, trails), await this.build(to, trails)));
  }

  trailsOf(refs: readonly ItemRef[]): ItemTrail[] {
    return refs.flatMap((ref) => this.index.trails.get(itemKey(ref)) ?? []);
  }

  /** Replays only the events that still stand at `seq`, through the same `evolve` as live commits. */
  async rebuild(
    catalog: CatalogState,
    seq: number,
    trails: Iterable<ItemTrail>,
    apply = (fact: CatalogFact, stamp: Stamp): void => evolve(catalog, fact, stamp),
  ): Promise<void> {
    const isBoot = catalog === this.live;
    const { alwaysReplayed, indexed } = this.index;
    const hasLiveTables = !isBoot && Math.max(alwaysReplayed.at(-1) ?? 0, indexed.at(-1)?.seq ?? 0) <= seq;
    if (hasLiveTables) catalog.takeServedTablesOf(this.live);
    else
      await inSlices(
        indexed.filter((one) => one.seq <= seq),
        ({ event, seq: at }) => apply({ event }, { ...UNSTAMPED, seq: at }),
      );
    const seqs = new Set(hasLiveTables ? [] : alwaysReplayed.filter((at) => at <= seq));
    const wanted = new Map<string, number[]>();
    await inSlices([...trails], (trail) => {
      const current = isBoot ? undefined : this.live.slot(trail.ref);
      if (current?.version === trail.versionAt(seq)) {
        catalog.put(current);
        return;
      }
      const versions = trail.standingAt(seq);
      wanted.set(itemKey(trail.ref), versions);
      for (const version of versions) seqs.add(trail.seqOf(version) ?? 0);
    });
    const stands = (event: CatalogEvent): boolean => {
      const { replay } = kindOf(event);
      if (replay !== 'latest') return replay === 'always' && !hasLiveTables;
      return wanted.get(itemKey(event as ItemEvent))?.includes((event as ItemEvent).version) ?? false;
    };
    await this.reader.eachOpened(seqs, ({ commit, bodies }) =>
      inSlices(commit.events, (event) => {
        if (!stands(event)) return;
        if (!isBoot) heap.forWork.assertRoom();
        apply(this.index.copies.upcast(factOf(this.types, event, bodies)), commit);
      }),
    );
  }

  /** The active bodies of some items at `seq`. */
  async itemsAt(seq: number, trails: readonly ItemTrail[]): Promise<PastItem[]> {
    const catalog = new CatalogState(this.types, new Code());
    await this.rebuild(catalog, seq, trails);
    const items: PastItem[] = [];
    for (const trail of trails) {
      const { active, packageId, copiedFrom } = catalog.slot(trail.ref) ?? {};
      items.push({ ...(await this.pastItem(trail, seq, active)), packageId, copiedFrom });
    }
    return items;
  }

  /** The versions of an item under all the names that it has had. */
  lineageOf(ref: ItemRef): VersionRun[] {
    const trail = this.index.trails.get(itemKey(ref));
    return trail ? this.index.renames.lineageOf(trail) : [];
  }

  /** An item at one of its versions, under the name that it had then. */
  async itemAtVersion(lineage: readonly VersionRun[], version: number): Promise<PastItem | undefined> {
    const trail = lineage.find(({ first, last }) => first <= version && version <= last)?.trail;
    if (!trail) return undefined;
    const item = await this.pastItem(trail, trail.seqOf(version) ?? 0, await this.bodyOf(trail.ref, version));
    return {
      ...item,
      copiedFrom: item.definition?.type.perOrganization
        ? this.index.copies.baseOf(itemKey(trail.ref), version)
        : undefined,
    };
  }

  /** The environment's earlier bodies that these copies started from. */
  async basesOf(slots: readonly Slot[]): Promise<CopyBases> {
    const bySeq = new Map<number, string[]>();
    for (const hash of basesWanted(this.live, slots)) addTo(bySeq, this.index.copies.commits.get(hash) ?? 0, hash);
    bySeq.delete(0);
    const bases = new Map<string, { body: JsonObject; seq: number }>();
    await this.reader.eachOpened(bySeq.keys(), ({ commit, bodies }) => {
      for (const hash of bySeq.get(commit.seq) ?? []) {
        const text = bodies.text(hash);
        bases.set(hash, {
          body: text === undefined ? { [ERASED_KEY]: true } : (JSON.parse(text) as JsonObject),
          seq: commit.seq,
        });
      }
    });
    return bases;
  }

  private async pastItem({ ref }: ItemTrail, seq: number, definition: Definition | undefined): Promise<PastItem> {
    const names = itemNames(this.live, ref);
    const name = names.lastNameOf(names.at(ref.name, seq) ?? ref.name);
    return { ref, definition, seq, deleted: definition && (await this.deletedBodyOf({ ...ref, name })) };
  }

  /** The last body of an item that is deleted now, if its type wants to see that on a restore. */
  private async deletedBodyOf(ref: ItemRef): Promise<Definition | undefined> {
    const [slot, trail] = [this.live.slot(ref), this.index.trails.get(itemKey(ref))];
    if (!slot || !trail || slot.active || !this.types.forStored(ref.type).restore) return undefined;
    return this.bodyOf(ref, trail.activeVersionAt((trail.seqOf(slot.activeVersion) ?? 1) - 1));
  }

  /** The body that an item's draft started from, under whichever name. A draft that renames its item started under the old one. */
  async baseOfDraft(ref: ItemRef): Promise<PastItem | undefined> {
    const { draft } = this.live.slot(ref) ?? {};
    if (draft?.baseHash === undefined) return undefined;
    const names = [ref.name, nameAt(draft.definition.body, 'renamedFrom') ?? []].flat();
    const runs = names.flatMap((name) => this.lineageOf({ ...ref, name }).toReversed());
    const own = this.trailsOf([ref]).map((trail) => ({ trail, first: 1, last: trail.length }));
    for (const { trail, first, last } of [...runs, ...own]) {
      for (let to = last; to >= first; to -= BASES_AT_ONCE) {
        const page = await this.versions(
          [{ trail, first: Math.max(first, to - BASES_AT_ONCE + 1), last: to }],
          (event, { seq }) => ({ event, seq }),
        );
        const found = page.findLast(
          ({ event, seq }) => seq <= draft.seq && changesActive(event) && bodyHashOf(event) === draft.baseHash,
        );
        if (found)
          return { ref: trail.ref, seq: found.seq, definition: await this.bodyOf(trail.ref, found.event.version) };
      }
    }
    return undefined;
  }

  /** Nothing for an unknown version, a deletion or a discard. */
  async bodyOf(ref: ItemRef, version: number): Promise<Definition | undefined> {
    const seq = this.index.trails.get(itemKey(ref))?.seqOf(version);
    let body: Definition | undefined;
    await this.reader.eachOpened(seq === undefined ? [] : [seq], ({ commit, bodies }) => {
      const [event] = eventsOf(commit, ref, version, version);
      body = event && factOf(this.types, event, bodies).definition;
    });
    return body;
  }

  /** What `describe` says of some versions of an item, oldest first. */
  async versions<Entry>(
    runs: readonly VersionRun[],
    describe: (event: ItemEvent, commit: Commit) => Entry,
  ): Promise<Entry[]> {
    const entries: Entry[][][] = [];
    for (const { trail, first, last } of runs) {
      const seqs = Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => trail.seqOf(first + at) ?? 0);
      entries.push(
        await this.reader.map([...new Set(seqs)], (commit) =>
          eventsOf(commit, trail.ref, first, last).map((event) => describe(event, commit)),
        ),
      );
    }
    return entries.flatMap((page) => page.flat());
  }

  private inTurn<Result>(items: number, work: () => Promise<Result>): Promise<Result> {
    return items > FEW_ITEMS ? this.queue.run(work) : work();
  }

  private async build(seq: number, trails: readonly ItemTrail[]): Promise<Catalog> {
    const catalog = new CatalogState(this.types, await this.codeAt(seq));
    await this.rebuild(catalog, seq, trails);
    return catalog;
  }

  /** The code that the node of a commit ran. */
  async codeAt(seq: number): Promise<Code> {
    const fingerprint = await this.fingerprintAt(seq);
    if (fingerprint === undefined) return new Code();
    const { code } = this.live;
    const isWhole = (): boolean =>
      this.index.erasures.all.length === 0 ||
      code.items.every(({ definition }) => this.index.holdsCode(definition.hash, seq));
    return fingerprint === code.fingerprint && isWhole() ? code : this.codes.code(fingerprint, seq);
  }

  private async fingerprintAt(seq: number): Promise<string | undefined> {
    return (await this.reader.map(seq === 0 ? [] : [seq], ({ code }) => code))[0];
  }
}

const eventsOf = ({ events }: Commit, ref: ItemRef, first: number, last: number): ItemEvent[] =>
  events.filter(
    (event): event is ItemEvent =>
      isItemEvent(event) &&
      event.name === ref.name &&
      event.version >= first &&
      event.version <= last &&
      itemKey(event) === itemKey(ref),
  );
