/** A part of the catalog that one feature keeps for itself: values by key, which only its events may set. */
export class Table<Value> {
  /** Only for the type checker. */
  declare readonly value: Value;

  constructor(
    readonly name: string,
    /** Unset if nothing that is served depends on it. Readers then keep their caches, and the past does without it. */
    readonly isServed = true,
  ) {}
}
