/**
 * An independent model of which thing is which. Every object and field carries a mark in its description, which no rename
 * changes, and a record holds each field's mark as its value. It shares no code with the product.
 */
export class Marks {
  /** For each space, the mark that each name has, or had when its thing was removed. */
  private readonly spaces = new Map<string, Map<string, string>>();
  /** For each object's mark, the marks that each record was written with. */
  readonly written = new Map<string, Map<string, Set<string>>>();

  private count = 0;

  constructor(private readonly prefix: string) {}

  fresh() {
    return `${this.prefix}${this.count++}`;
  }

  /** Something that is added under the name of a removed thing is that thing again. Otherwise it is new. */
  forNew(space, name) {
    return this.spaces.get(space)?.get(name) ?? this.fresh();
  }

  /** Takes note of what is served. */
  see(space, served: [name: string, mark: string][]) {
    const marks = new Set(served.map(([, mark]) => mark));
    const removed = [...(this.spaces.get(space) ?? [])].filter(([, mark]) => !marks.has(mark));
    this.spaces.set(space, new Map([...removed, ...served]));
  }

  write(object, id, marks) {
    this.written.set(object, (this.written.get(object) ?? new Map()).set(id, new Set(marks)));
  }

  /** What a read must give. A formula's mark is `=` and the mark of the field that it repeats. */
  expected(object, fields: [name: string, mark: string][]) {
    return [...(this.written.get(object) ?? [])].map(([id, marks]) => ({
      id,
      ...Object.fromEntries(
        fields.map(([name, mark]) => [name, marks.has(mark.replace('=', '')) ? mark.replace('=', '') : null]),
      ),
    }));
  }
}
