import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Catalog, changesActive, isItemEvent, namesShapedBy } from '@metaledger/catalog';
import { Definition, itemKey, type ItemRef, itemRef, type MetadataType, nameKey, refOf } from '@metaledger/model';
import { CatalogHistory } from './catalog-history';
import type { CommitFilter } from './commit-postings';
import { HistoryIndex } from './history-index';
import type { CodeEntry } from './recorded-code';
import { merged } from './sorted';

export interface AffectedItem extends ItemRef {
  packageId?: string;
}

/** An item that a commit touched. Only one that can shape other names has its bodies here. */
interface Touched extends AffectedItem {
  before?: Definition;
  after?: Definition;
}

const ITEMS_KEPT = 100_000;

/**
 * The items that a commit changed without an event that names them: those of a package that it switched on or off,
 * those that a deployment changed, the objects of extensions, and the entries of containers. They are worked out on
 * need, so old logs have them too.
 */
@Injectable()
export class SideEffects {
  private readonly known = new LRUCache<string, AffectedItem[], number>({
    maxSize: ITEMS_KEPT,
    sizeCalculation: (items) => Math.min(ITEMS_KEPT, items.length + 1),
    fetchMethod: (_key, _stale, { context: seq }) => this.find(seq),
    ignoreFetchAbort: true,
  });

  constructor(
    private readonly index: HistoryIndex,
    private readonly history: CatalogHistory,
    private readonly catalog: Catalog,
  ) {}

  /** In order, the commits that may have such an effect on the items of a filter. */
  candidates({ type, name, packageId, ...filter }: CommitFilter): Generator<number> {
    const shapes = (shaper: MetadataType): boolean =>
      shaper.extends
        ? (type ?? 'object') === 'object'
        : shaper.entries !== undefined && (type ?? shaper.name) === shaper.name && name?.includes('.') === true;
    const shaping = (type ?? name) === undefined ? [] : this.catalog.types.all.filter(shapes);
    const lists = [
      ...((type ?? name ?? packageId) === undefined ? [] : [this.index.findSideEffects(filter)]),
      ...shaping.map((one) => this.index.find({ ...filter, type: one.name, packageId })),
    ];
    return merged(lists, filter.descending);
  }

  async of(seq: number): Promise<AffectedItem[]> {
    return (await this.known.fetch(`${seq} ${this.index.erasures.all.length}`, { context: seq })) ?? [];
  }

  private async find(seq: number): Promise<AffectedItem[]> {
    const { switched = [], deployment } = this.index.sideEffects.get(seq) ?? {};
    const unnamed = deployment
      ? await this.deployed(deployment.code, deployment.replaced)
      : await this.members(switched, seq);
    const affected = [
      ...unnamed.map((item) => ({ ...refOf(item), packageId: item.packageId })),
      ...[...unnamed, ...(await this.written(seq))].flatMap(shapedBy),
    ];
    return [...new Map(affected.map((item) => [`${itemKey(item)} ${item.packageId ?? ''}`, item])).values()];
  }

  private shapesOthers({ type }: Pick<ItemRef, 'type'>): boolean {
    const stored = this.catalog.types.forStored(type);
    return stored.entries !== undefined || stored.extends !== undefined;
  }

  private bodyAt(ref: ItemRef, seq: number): Promise<Definition | undefined> {
    return this.history.bodyOf(ref, this.index.trails.get(itemKey(ref))?.activeVersionAt(seq) ?? 0);
  }

  private async written(seq: number): Promise<Touched[]> {
    const { events } = await this.history.reader.commit(seq);
    const touched: Touched[] = [];
    for (const event of events.filter(isItemEvent).filter((one) => changesActive(one) && this.shapesOthers(one))) {
      const [before, after] = [await this.bodyAt(event, seq - 1), await this.bodyAt(event, seq)];
      touched.push({ ...refOf(event), packageId: event.packageId, before, after });
    }
    return touched;
  }

  private async members(packageIds: readonly string[], seq: number): Promise<Touched[]> {
    const members: Touched[] = [];
    for (const packageId of packageIds) {
      for (const { ref } of this.index.trailsEverIn(packageId).filter((trail) => trail.packageAt(seq) === packageId))
        members.push({ ...ref, packageId, after: this.shapesOthers(ref) ? await this.bodyAt(ref, seq) : undefined });
    }
    return members;
  }

  private async deployed(code: string, replaced: readonly string[]): Promise<Touched[]> {
    const { codes } = this.history;
    const { items } = await codes.inventory(code);
    const touched = new Map<string, Touched>();
    const note = async (entries: readonly CodeEntry[], side: 'before' | 'after'): Promise<void> => {
      const shaping = entries.filter((entry) => this.shapesOthers(entry));
      const bodies = new Map((await codes.definitions(shaping)).map((body, at) => [shaping[at], body]));
      for (const entry of entries) {
        const key = `${nameKey(entry)} ${entry.packageId ?? ''}`;
        touched.set(key, { ...touched.get(key), ...entry, [side]: bodies.get(entry) });
      }
    };
    if (replaced.length === 0) await note(items, 'after');
    for (const fingerprint of replaced) {
      const earlier = (await codes.inventory(fingerprint)).items;
      await note(lacking(items, earlier), 'after');
      await note(lacking(earlier, items), 'before');
    }
    return [...touched.values()];
  }
}

/** The object of an extension, and those entries of a container that differ. */
function shapedBy({ before, after, packageId, ...ref }: Touched): AffectedItem[] {
  const differs = ({ name }: { name: string }): boolean =>
    before?.entries?.get(name)?.sameAs(after?.entries?.get(name)) !== true;
  return [before, after]
    .flatMap((body) => namesShapedBy(ref, body).slice(1))
    .filter(differs)
    .map(({ type, name }) => ({ ...itemRef(type, name, ref.organizationId), packageId }));
}

/** The entries that `others` does not have in just that form. */
function lacking(entries: readonly CodeEntry[], others: readonly CodeEntry[]): CodeEntry[] {
  const keyOf = (entry: CodeEntry): string => `${nameKey(entry)} ${entry.hash} ${entry.packageId ?? ''}`;
  const kept = new Set(others.map(keyOf));
  return entries.filter((entry) => !kept.has(keyOf(entry)));
}
