import {
  Catalog,
  Code,
  type Definition,
  evolve,
  isItemEvent,
  type ItemEvent,
  itemKey,
  type ItemRef,
  type PastItem,
  type TypeRegistry,
} from '@metaledger/catalog';
import { ChainBroken } from '@metaledger/event-log';
import type { Archive } from './archive';
import { type Commit, factOf } from './commit';
import type { HistoryIndex } from './history-index';
import type { ItemTrail } from './item-trail';
import { inSlices } from './pacer';
import { codeFromRecord, parseInventory } from './recorded-code';

export interface ItemVersion {
  event: ItemEvent;
  commit: Commit;
}

const CODES_KEPT = 4;

/** The catalog as it was. Boot uses it too: the present is the past at the head. */
export class Past {
  private readonly codes = new Map<string, Code>();

  constructor(
    private readonly types: TypeRegistry,
    private readonly index: HistoryIndex,
    private readonly archive: Archive,
    private readonly live: Catalog,
  ) {}

  /** What was served at `seq`, with the code of that time. `trails` narrows it to some items. */
  async catalogAt(seq: number, trails: Iterable<ItemTrail> = this.index.trails.values()): Promise<Catalog> {
    const catalog = new Catalog(this.types, await this.codeAt(seq));
    await this.rebuild(catalog, seq, trails);
    return catalog;
  }

  /** The catalog at two moments, with only the stored items that can differ between them. */
  async catalogsAround(from: number, to: number): Promise<[Catalog, Catalog]> {
    const all = [...this.index.trails.values()];
    // Other code may shadow other items.
    const sameCode = (await this.codeAt(from)).fingerprint === (await this.codeAt(to)).fingerprint;
    const trails = sameCode ? all.filter((trail) => trail.versionAt(from) !== trail.versionAt(to)) : all;
    return [await this.catalogAt(from, trails), await this.catalogAt(to, trails)];
  }

  trailsOf(refs: readonly ItemRef[]): ItemTrail[] {
    return refs.flatMap((ref) => this.index.trails.get(itemKey(ref)) ?? []);
  }

  trailsOfTypes(types: readonly string[]): ItemTrail[] {
    return [...this.index.trails.values()].filter(({ ref }) => types.includes(ref.type));
  }

  /** Replays only the events that still stand at `seq`, through the same `evolve` as live commits. */
  async rebuild(catalog: Catalog, seq: number, trails: Iterable<ItemTrail>): Promise<void> {
    const seqs = new Set(this.index.packageCommits.filter((at) => at <= seq));
    const wanted = new Map<string, number[]>();
    await inSlices([...trails], (trail) => {
      const current = catalog === this.live ? undefined : this.live.slot(trail.ref);
      if (current?.version === trail.versionAt(seq)) {
        catalog.put(current);
        return;
      }
      const versions = trail.standingAt(seq);
      wanted.set(itemKey(trail.ref), versions);
      for (const version of versions) seqs.add(trail.seqOf(version) ?? 0);
    });
    for await (const { commit, bodies } of this.archive.openAll([...seqs])) {
      const standing = commit.events.filter(
        (event) => !isItemEvent(event) || wanted.get(itemKey(event))?.includes(event.version),
      );
      await inSlices(standing, (event) => {
        evolve(catalog, factOf(this.types, event, bodies), commit);
      });
    }
  }

  /** The active bodies of some items at `seq`. */
  async itemsAt(seq: number, trails: readonly ItemTrail[]): Promise<PastItem[]> {
    const catalog = new Catalog(this.types, new Code());
    await this.rebuild(catalog, seq, trails);
    const items: PastItem[] = [];
    for (const { ref } of trails) {
      items.push({
        ref,
        definition: catalog.slot(ref)?.active,
        packageId: catalog.slot(ref)?.packageId,
        deleted: await this.deletedBodyOf(ref),
      });
    }
    return items;
  }

  /** The last body of an item that is deleted now, if its type wants to see that on a restore. */
  async deletedBodyOf(ref: ItemRef): Promise<Definition | undefined> {
    const [slot, trail] = [this.live.slot(ref), this.index.trails.get(itemKey(ref))];
    if (!slot || !trail || slot.active || !this.types.forStored(ref.type).restore) return undefined;
    return this.bodyOf(ref, trail.activeVersionAt((trail.seqOf(slot.activeVersion) ?? 1) - 1));
  }

  /** Nothing for an unknown version, a deletion or a discard. */
  async bodyOf(ref: ItemRef, version: number): Promise<Definition | undefined> {
    const seq = this.index.trails.get(itemKey(ref))?.seqOf(version);
    if (seq === undefined) return undefined;
    const { commit, bodies } = await this.archive.open(seq);
    const event = eventOf(commit, ref, version);
    return event && factOf(this.types, event, bodies).definition;
  }

  /** Versions `first` to `last` of an item, oldest first. */
  async versions(trail: ItemTrail, first: number, last: number): Promise<ItemVersion[]> {
    const versions = Array.from({ length: Math.max(0, last - first + 1) }, (_, at) => first + at);
    const commits = await this.archive.commits([...new Set(versions.flatMap((version) => trail.seqOf(version) ?? []))]);
    const bySeq = new Map(commits.map((commit) => [commit.seq, commit]));
    return versions.flatMap((version) => {
      const commit = bySeq.get(trail.seqOf(version) ?? 0);
      const event = commit && eventOf(commit, trail.ref, version);
      return event ? [{ event, commit }] : [];
    });
  }

  private async codeAt(seq: number): Promise<Code> {
    if (seq === 0) return new Code();
    const { code: fingerprint } = await this.archive.commit(seq);
    if (fingerprint === this.live.code.fingerprint) return this.live.code;
    const code = this.codes.get(fingerprint) ?? (await this.loadCode(fingerprint, seq));
    if (this.codes.size >= CODES_KEPT) this.codes.clear();
    this.codes.set(fingerprint, code);
    return code;
  }

  private async loadCode(fingerprint: string, seq: number): Promise<Code> {
    const whereIs = (hash: string): number => {
      const at = this.index.recordedCode.get(hash);
      if (at === undefined) throw new ChainBroken(seq, 'it names code definitions that were never recorded');
      return at;
    };
    const inventory = parseInventory((await this.archive.open(whereIs(fingerprint))).bodies.text(fingerprint));
    const hashes = inventory.items.map(({ hash }) => hash);
    const texts = new Map<string, string>();
    for await (const { commit, bodies } of this.archive.openAll([...new Set(hashes.map(whereIs))])) {
      for (const hash of hashes) if (whereIs(hash) === commit.seq) texts.set(hash, bodies.text(hash));
    }
    return codeFromRecord(this.types, inventory, (hash) => texts.get(hash) ?? '{}');
  }
}

const eventOf = (commit: Commit, ref: ItemRef, version: number): ItemEvent | undefined =>
  commit.events.find(
    (event): event is ItemEvent =>
      isItemEvent(event) && event.version === version && event.name === ref.name && itemKey(event) === itemKey(ref),
  );
