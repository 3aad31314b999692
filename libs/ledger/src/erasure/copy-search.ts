import { changeKey, type Erase } from '@metaledger/catalog';
import { EXTENSION, itemKey, type ItemRef } from '@metaledger/model';
import { textAt } from '@metaledger/requests';
import type { Commit } from '../commit';
import type { CatalogHistory } from '../history/catalog-history';
import type { HistoryIndex } from '../history/history-index';
import type { VersionRun } from '../history/rename-index';
import { type Mention, mentionIn } from './mentions';

/**
 * Finds every place that may hold a body of one item. A body holds its item's name, so equal ones stand under the
 * same name. It remembers how far it has read, so that a first search can spare the writer most of the work.
 */
export class CopySearch {
  private readonly found = new Map<string, { upTo: number; pages: Mention[][] }>();

  constructor(
    private readonly index: HistoryIndex,
    private readonly ref: ItemRef,
  ) {}

  async run(history: CatalogHistory): Promise<Pick<Erase, 'copies' | 'deployed'>> {
    const { index, ref } = this;
    const lineage = history.lineageOf(ref);
    const names = new Set([ref.name, ...lineage.map(({ trail }) => trail.ref.name)]);
    const direct = await this.mentionsOf(history, names);
    const moves = direct.filter((one) => one.move && itemKey(one.ref) === itemKey(ref));
    const isOwn = (mention: Mention): boolean => isOf(ref, lineage, moves, mention);
    const renamed = direct.filter((one) => one.alias !== undefined && isOwn(one));
    const aliases = new Set(renamed.map((one) => placeOf(one, one.alias)));
    const more = new Set(renamed.flatMap(({ alias = '' }) => (names.has(alias) ? [] : alias)));
    const all = [...direct, ...(await this.mentionsOf(history, more))].filter(({ alias }) => alias === undefined);
    const liveHashAt = ({ ref: item, seq }: Mention): string | undefined => {
      const version = index.trails.get(itemKey(item))?.activeVersionAt(seq);
      return all.find((one) => one.version === version && itemKey(one.ref) === itemKey(item))?.hash;
    };
    const copies = all.map((mention) => ({
      ...mention,
      quotes: mention.isResolution ? liveHashAt(mention) : undefined,
      isOwn: isOwn(mention) || aliases.has(placeOf(mention)),
      isErased: index.erasures.erasedBy(mention.seq, mention.hash ?? '') !== undefined,
    }));
    const deployed = new Set<string>();
    for (const fingerprint of new Set([index.headCode ?? [], index.deployedCode ?? []].flat()))
      for (const { hash } of (await history.codes.inventory(fingerprint)).items) deployed.add(hash);
    return { copies, deployed };
  }

  private async mentionsOf(history: CatalogHistory, names: ReadonlySet<string>): Promise<Mention[]> {
    for (const name of names) await this.readOn(history, name);
    return [...names].flatMap((name) => this.found.get(name)?.pages.flat() ?? []);
  }

  private async readOn({ reader }: CatalogHistory, name: string): Promise<void> {
    const { upTo = 0, pages = [] } = this.found.get(name) ?? {};
    const head = this.index.seq;
    const seqs = [...this.index.find({ name, after: upTo, before: head + 1, descending: false })];
    const mentionsIn = ({ seq, events }: Commit): Mention[] =>
      events.flatMap((event) => mentionIn(event, name, seq) ?? []);
    if (this.ref.type !== EXTENSION) pages.push((await reader.map(seqs, mentionsIn)).flat());
    else {
      await reader.eachOpened(seqs, ({ commit, bodies }) => {
        const extendOf = (hash?: string): string | undefined =>
          textAt(JSON.parse((hash && bodies.text(hash)) ?? '{}'), 'extend');
        pages.push(mentionsIn(commit).map((mention) => ({ ...mention, extend: extendOf(mention.hash) })));
      });
    }
    this.found.set(name, { upTo: head, pages });
  }
}

const placeOf = ({ ref, change }: Mention, name = ref.name): string =>
  `${itemKey({ ...ref, name })} ${change ? changeKey(change) : ''}`;

/**
 * What stood under a former name counts while the item had that. Under its own name all counts, except what went
 * with another item that was renamed.
 */
function isOf(item: ItemRef, lineage: readonly VersionRun[], moves: readonly Mention[], mention: Mention): boolean {
  const { ref, seq, version } = mention;
  if (ref.type !== item.type || ref.organizationId !== item.organizationId) return false;
  const covers = ({ trail, first, last }: VersionRun, at: number): boolean =>
    version === undefined
      ? seq >
          (moves.findLast((one) => one.move === 'leaves' && trail.ref.name === item.name && (one.version ?? 0) < first)
            ?.seq ?? 0) &&
        (at === lineage.length - 1 || seq <= (trail.seqOf(last + 1) ?? Infinity))
      : first <= version && version <= last;
  if (lineage.some((run, at) => run.trail.ref.name === ref.name && covers(run, at))) return true;
  return ref.name === item.name && moves.find((one) => one.seq >= seq)?.move !== 'leaves';
}
