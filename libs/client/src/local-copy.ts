export interface ItemName {
  type: string;
  name: string;
}

export interface CatalogChange {
  seq: number;
  changed: ItemName[];
  removed: ItemName[];
}

interface Entry extends ItemName {
  item: object;
  /** False for a view container, whose entries are listed in its place. */
  listed?: false;
}

/** An event of `/meta/_watch?bodies=true`. With `reset`, it has every item. */
export interface Update extends CatalogChange {
  reset?: true;
  changed: Entry[];
}

/** The served items, by type and name. */
export class LocalCopy {
  seq = 0;
  private readonly entries = new Map<string, Map<string, Entry>>();
  private readonly lists = new Map<string, readonly object[]>();

  get(type: string, name: string): object | undefined {
    return this.entries.get(type)?.get(name)?.item;
  }

  list(type: string): readonly object[] {
    const list =
      this.lists.get(type) ??
      [...(this.entries.get(type)?.values() ?? [])]
        .filter(({ listed }) => listed !== false)
        .sort((left, right) => (left.name < right.name ? -1 : 1))
        .map(({ item }) => item);
    this.lists.set(type, list);
    return list;
  }

  /** Says what really differed. An item that is as it was stays the same object. */
  apply(update: Update): CatalogChange {
    const { seq, changed, removed } = update.reset ? this.differenceFrom(update) : update;
    for (const { type, name } of removed) this.entries.get(type)?.delete(name);
    for (const entry of changed)
      this.entries.set(entry.type, (this.entries.get(entry.type) ?? new Map<string, Entry>()).set(entry.name, entry));
    for (const { type } of [...changed, ...removed]) this.lists.delete(type);
    this.seq = seq;
    return { seq, changed: changed.map(nameOf), removed: removed.map(nameOf) };
  }

  private differenceFrom({ seq, changed: all }: Update): Update {
    const kept = new Set(all.map(({ type, name }) => this.entries.get(type)?.get(name)));
    const isNew = ({ type, name, item }: Entry): boolean => {
      const known = this.get(type, name);
      return !known || JSON.stringify(known) !== JSON.stringify(item);
    };
    const held = [...this.entries.values()].flatMap((entries) => [...entries.values()]);
    return { seq, changed: all.filter(isNew), removed: held.filter((entry) => !kept.has(entry)) };
  }
}

const nameOf = ({ type, name }: ItemName): ItemName => ({ type, name });
