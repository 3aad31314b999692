import { addTo, type Code, type CodeInventory, type TypeRegistry } from '@metaledger/catalog';
import { WeakCache } from '@metaledger/common';
import { ChainBroken } from '@metaledger/event-log';
import type { CommitReader } from './commit-reader';
import type { HistoryIndex } from './history-index';
import { codeFromRecord, parseInventory } from './recorded-code';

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
    const known = this.codes.get(fingerprint);
    if (known) return known;
    const inventory = await this.inventory(fingerprint);
    const texts = await this.texts(inventory.items.map(({ hash }) => hash));
    return this.codes.set(
      fingerprint,
      codeFromRecord(this.types, inventory, (hash) => texts.get(hash) ?? '{}'),
    );
  }

  async inventory(fingerprint: string): Promise<CodeInventory> {
    const known = this.inventories.get(fingerprint);
    if (known) return known;
    const [text = ''] = (await this.texts([fingerprint])).values();
    return this.inventories.set(fingerprint, parseInventory(text));
  }

  /** Recorded bodies, by their hashes. */
  async texts(hashes: readonly string[]): Promise<Map<string, string>> {
    const bySeq = new Map<number, string[]>();
    for (const hash of hashes) {
      const seq = this.index.recordedCode.get(hash);
      if (seq === undefined)
        throw new ChainBroken(this.index.seq, 'it names code definitions that were never recorded');
      addTo(bySeq, seq, hash);
    }
    const texts = new Map<string, string>();
    await this.reader.eachOpened(bySeq.keys(), ({ commit, bodies }) => {
      for (const hash of bySeq.get(commit.seq) ?? []) texts.set(hash, bodies.text(hash));
    });
    return texts;
  }
}
