import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { EXTENSION, type ItemRef, nameKey } from '@metaledger/model';
import { CatalogHistory } from './catalog-history';
import { HistoryIndex } from './history-index';
import type { CodeEntry } from './recorded-code';

export interface AffectedItem extends ItemRef {
  packageId?: string;
}

const ITEMS_KEPT = 100_000;

/**
 * The items that a commit changed without an event that names them: those of a package that it switched on or off,
 * and those that a deployment changed, removed or extended. They are worked out on need, so old logs have them too.
 */
@Injectable()
export class SideEffects {
  private readonly known: LRUCache<number, AffectedItem[]>;

  constructor(
    private readonly index: HistoryIndex,
    private readonly history: CatalogHistory,
  ) {
    this.known = new LRUCache({
      maxSize: ITEMS_KEPT,
      sizeCalculation: (items) => Math.min(ITEMS_KEPT, items.length + 1),
      fetchMethod: (seq) => this.find(seq),
      ignoreFetchAbort: true,
    });
  }

  async of(seq: number): Promise<AffectedItem[]> {
    return (await this.known.fetch(seq)) ?? [];
  }

  private async find(seq: number): Promise<AffectedItem[]> {
    const { switched = [], deployment } = this.index.sideEffects.get(seq) ?? {};
    const members = switched.flatMap((packageId) =>
      this.index
        .trailsEverIn(packageId)
        .filter((trail) => trail.packageAt(seq) === packageId)
        .map(({ ref }) => ({ ...ref, packageId })),
    );
    return deployment ? this.deployed(deployment.code, deployment.replaced) : members;
  }

  private async deployed(code: string, replaced: readonly string[]): Promise<AffectedItem[]> {
    const { items } = await this.history.codes.inventory(code);
    const changed = replaced.length === 0 ? [items] : [];
    for (const fingerprint of replaced) {
      const earlier = (await this.history.codes.inventory(fingerprint)).items;
      changed.push(lacking(items, earlier), lacking(earlier, items));
    }
    const entries = changed.flat();
    const extensions = await this.history.codes.definitions(entries.filter(({ type }) => type === EXTENSION));
    const affected: AffectedItem[] = [
      ...entries.map(({ type, name, packageId }) => ({ type, name, packageId })),
      ...extensions.map(({ body }) => ({ type: 'object', name: String(body.extend) })),
    ];
    return [...new Map(affected.map((item) => [`${nameKey(item)} ${item.packageId ?? ''}`, item])).values()];
  }
}

/** The entries that `others` does not have in just that form. */
function lacking(entries: readonly CodeEntry[], others: readonly CodeEntry[]): CodeEntry[] {
  const keyOf = (entry: CodeEntry): string => `${nameKey(entry)} ${entry.hash} ${entry.packageId ?? ''}`;
  const kept = new Set(others.map(keyOf));
  return entries.filter((entry) => !kept.has(keyOf(entry)));
}
