import { LRUCache } from 'lru-cache';

/** Shares large values between requests, and leaves them to the garbage collector once none holds them. */
export class WeakCache<Key extends string | number, Value extends object> {
  private readonly values: LRUCache<Key, WeakRef<Value>>;

  constructor(most: number) {
    this.values = new LRUCache({ max: most });
  }

  get(key: Key): Value | undefined {
    return this.values.get(key)?.deref();
  }

  set(key: Key, value: Value): Value {
    this.values.set(key, new WeakRef(value));
    return value;
  }
}
