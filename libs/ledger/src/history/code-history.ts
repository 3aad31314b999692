import { addTo, type Code, type CodeInventory, type Definition, type TypeRegistry } from '@metaledger/catalog';
import { WeakCache } from '@metaledger/common';
import { type Bodies, ChainBroken } from '@metaledger/event-log';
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

  async code(fingerprint: string): Promise<Code> {
    const key = `${fingerprint} ${this.index.erasures.all.length} ${this.index.recordedCode.get(fingerprint) ?? 0}`;
    const known = this.codes.get(key);
    if (known) return known;
    const inventory = await this.inventory(fingerprint);
    return this.codes.set(key, codeFromRecord(inventory, await this.definitions(inventory.items)));
  }

  async inventory(fingerprint: string): Promise<CodeInventory> {
    const known = this.inventories.get(fingerprint);
    if (known) return known;
    const [inventory] = await this.read([{ hash: fingerprint }], (bodies) => inventoryIn(bodies, fingerprint));
    return this.inventories.set(fingerprint, inventory as CodeInventory);
  }

  definitions(entries: readonly CodeEntry[]): Promise<Definition[]> {
    return this.read(entries, (bodies, entry) => definitionIn(bodies, this.types, entry, 'code'));
  }

  /** What `take` gives for each recorded body, in the order of `wanted`. */
  private async read<Wanted extends { hash: string }, Taken>(
    wanted: readonly Wanted[],
    take: (bodies: Bodies, one: Wanted) => Taken,
  ): Promise<Taken[]> {
    const bySeq = new Map<number, Wanted[]>();
    for (const one of wanted) {
      const seq = this.index.recordedCode.get(one.hash);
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
