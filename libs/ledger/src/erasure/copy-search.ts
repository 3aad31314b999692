import {
  EXTENSION,
  isChangeEvent,
  isItemEvent,
  itemKey,
  refOf,
  type BodyCopy,
  type CatalogEvent,
  type Erase,
  type ItemRef,
} from '@metaledger/catalog';
import { textAt } from '@metaledger/common';
import type { Commit } from '../commit';
import type { CatalogHistory } from '../history/catalog-history';
import type { HistoryIndex } from '../history/history-index';
import type { VersionRun } from '../history/rename-index';

type Found = Omit<BodyCopy, 'isOwn' | 'isErased'> & { isResolution?: boolean };

/**
 * Finds every place that may hold a body of one item. A body holds its item's name, so equal ones stand under the
 * same name. It remembers how far it has read, so that a first search can spare the writer most of the work.
 */
export class CopySearch {
  private readonly found = new Map<string, { upTo: number; copies: Found[][] }>();

  constructor(
    private readonly index: HistoryIndex,
    private readonly ref: ItemRef,
  ) {}

  async run(history: CatalogHistory): Promise<Pick<Erase, 'copies' | 'deployed'>> {
    const { index, ref } = this;
    const lineage = history.lineageOf(ref);
    const names = new Set([ref.name, ...lineage.map(({ trail }) => trail.ref.name)]);
    for (const name of names) await this.readOn(history, name);
    const all = [...names].flatMap((name) => this.found.get(name)?.copies.flat() ?? []);
    const liveHashAt = ({ ref: item, seq }: Found): string | undefined => {
      const version = index.trails.get(itemKey(item))?.activeVersionAt(seq);
      return all.find((copy) => copy.version === version && itemKey(copy.ref) === itemKey(item))?.hash;
    };
    const copies = all.map(({ isResolution, ...copy }) => ({
      ...copy,
      quotes: isResolution ? liveHashAt(copy) : undefined,
      isOwn: isOf(ref, lineage, copy),
      isErased: index.erasures.erasedBy(copy.seq, copy.hash ?? '') !== undefined,
    }));
    const deployed = new Set<string>();
    for (const fingerprint of new Set([index.headCode ?? [], index.deployedCode ?? []].flat()))
      for (const { hash } of (await history.codes.inventory(fingerprint)).items) deployed.add(hash);
    return { copies, deployed };
  }

  private async readOn({ reader }: CatalogHistory, name: string): Promise<void> {
    const { upTo = 0, copies = [] } = this.found.get(name) ?? {};
    const head = this.index.seq;
    const seqs = [...this.index.find({ name, after: upTo, before: head + 1, descending: false })];
    const copiesIn = ({ seq, events }: Commit): Found[] => events.flatMap((event) => copyIn(event, name, seq) ?? []);
    if (this.ref.type !== EXTENSION) copies.push((await reader.map(seqs, copiesIn)).flat());
    else {
      await reader.eachOpened(seqs, ({ commit, bodies }) => {
        const extendOf = (hash?: string): string | undefined =>
          textAt(JSON.parse((hash && bodies.text(hash)) ?? '{}'), 'extend');
        copies.push(copiesIn(commit).map((copy) => ({ ...copy, extend: extendOf(copy.hash) })));
      });
    }
    this.found.set(name, { upTo: head, copies });
  }
}

function copyIn(event: CatalogEvent, name: string, seq: number): Found | undefined {
  if (!('name' in event) || event.name !== name) return undefined;
  const place = { ref: refOf(event), seq, hash: 'hash' in event ? event.hash : undefined };
  if (isItemEvent(event)) return { ...place, version: event.version };
  if (place.hash === undefined) return undefined;
  return isChangeEvent(event)
    ? {
        ...place,
        isResolution: event.event === 'ChangeResolved',
        change: { change: event.change, changeOrganizationId: event.changeOrganizationId },
      }
    : place;
}

/** All that stands under its name counts, and under another name what stood there while it had that. */
function isOf(item: ItemRef, lineage: readonly VersionRun[], { ref, seq, version }: Found): boolean {
  if (ref.type !== item.type || ref.organizationId !== item.organizationId) return false;
  const covers = ({ trail, first, last }: VersionRun, at: number): boolean =>
    version === undefined
      ? at === lineage.length - 1 || seq <= (trail.seqOf(last + 1) ?? Infinity)
      : first <= version && version <= last;
  return ref.name === item.name || lineage.some((run, at) => run.trail.ref.name === ref.name && covers(run, at));
}
