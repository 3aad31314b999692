import type { Code, CodeInventory } from '@metaledger/catalog';
import { type Bodies, ChainBroken } from '@metaledger/event-log';
import { addTo } from '@metaledger/json';
import type { Definition, TypeRegistry } from '@metaledger/model';
import { WeakCache } from '@metaledger/platform';
import { definitionIn } from '../commit';
import type { CommitReader } from './commit-reader';
import type { HistoryIndex } from './history-index';
import { type CodeEntry, codeFromRecord, inventoryIn } from './recorded-code';

/** The code definitions that nodes have run, as the log recorded them. */
export class CodeHistory {
  private readonly codes = new WeakCache<string, Code>(16);
  private readonly inventories = new WeakCache<string, CodeInventory>(16);

  constructor(
    private readonly types: TypeRegistry,
    private readonly index: HistoryIndex,
    private readonly reader: CommitReader,
  ) {}

  /** The code as the commit `seq` knew it. A body that was erased stays so there, even if it was deployed again since. */
  async code(fingerprint: string, seq = this.index.seq): Promise<Code> {
    const inventory = await this.inventory(fingerprint);
    const erased = inventory.items.flatMap(({ hash }) => (this.index.holdsCode(hash, seq) ? [] : hash));
    const key = [fingerprint, ...erased].join();
    return (
      this.codes.get(key) ??
      this.codes.set(key, codeFromRecord(inventory, await this.definitions(inventory.items, seq)))
    );
  }

  async inventory(fingerprint: string): Promise<CodeInventory> {
    const known = this.inventories.get(fingerprint);
    if (known) return known;
    const [inventory] = await this.read([{ hash: fingerprint }], this.index.seq, (bodies) =>
      inventoryIn(bodies, fingerprint),
    );
    return this.inventories.set(fingerprint, inventory as CodeInventory);
  }

  definitions(entries: readonly CodeEntry[], seq = this.index.seq): Promise<Definition[]> {
    return this.read(entries, seq, (bodies, entry) => definitionIn(bodies, this.types, entry, 'code'));
  }

  /** What `take` gives for each recorded body, in the order of `wanted`. */
  private async read<Wanted extends { hash: string }, Taken>(
    wanted: readonly Wanted[],
    asOf: number,
    take: (bodies: Bodies, one: Wanted) => Taken,
  ): Promise<Taken[]> {
    const bySeq = new Map<number, Wanted[]>();
    for (const one of wanted) {
      const seq = this.index.codeRecordAt(one.hash, asOf);
      if (seq === undefined)
        throw new ChainBroken(this.index.seq, 'it names code definitions that were never recorded');
      addTo(bySeq, seq, one);
    }
    const taken = new Map<Wanted, Taken>();
    await this.reader.eachOpened(bySeq.keys(), ({ commit, bodies }) => {
      for (const one of bySeq.get(commit.seq) ?? []) taken.set(one, take(bodies, one));
    });
    return wanted.map((one) => taken.get(one) as Taken);
  }
}
