import type { Catalog } from '@metaledger/catalog';

/** Remembers a few results for as long as the catalog stays as it is. */
export class Memo<Value> {
  private readonly kept = new WeakMap<Catalog, { revision: number; values: Map<string, Value> }>();

  constructor(private readonly most: number) {}

  get(catalog: Catalog, key: string, compute: () => Value): Value {
    let memory = this.kept.get(catalog);
    if (memory?.revision !== catalog.revision)
      this.kept.set(catalog, (memory = { revision: catalog.revision, values: new Map() }));
    const known = memory.values.get(key);
    if (known !== undefined) return known;
    const value = compute();
    if (memory.values.size >= this.most) memory.values.clear();
    memory.values.set(key, value);
    return value;
  }
}
