import { LRUCache } from 'lru-cache';
import type { Catalog } from './catalog';

/** Remembers a few results for as long as the catalog stays as it is. A large one may count for several. */
export class Memo<Value extends object> {
  private readonly kept = new WeakMap<Catalog, { revision: number; values: LRUCache<string, Value> }>();

  constructor(
    private readonly most: number,
    private readonly weightOf: (value: Value) => number = () => 1,
  ) {}

  get(catalog: Catalog, key: string, compute: () => Value): Value {
    let memory = this.kept.get(catalog);
    if (memory?.revision !== catalog.revision) {
      const values = new LRUCache<string, Value>({
        maxSize: this.most,
        sizeCalculation: (value) => Math.ceil(this.weightOf(value)),
      });
      this.kept.set(catalog, (memory = { revision: catalog.revision, values }));
    }
    const { values } = memory;
    const known = values.get(key);
    if (known) return known;
    const value = compute();
    values.set(key, value);
    // A failure, such as a full queue, is not worth remembering.
    if (value instanceof Promise) value.catch(() => values.delete(key));
    return value;
  }
}
