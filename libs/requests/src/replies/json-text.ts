/** JSON that is ready to send. It spares parsing and printing the stored bytes again. */
export class JsonText<Value = unknown> {
  constructor(
    readonly json: string | Buffer,
    readonly etag?: string,
  ) {}

  /** Joins parts outside the heap. */
  static of<Value>(parts: Iterable<string | Buffer>, etag?: string): JsonText<Value> {
    return new JsonText(
      Buffer.concat(Array.from(parts, (part) => (Buffer.isBuffer(part) ? part : Buffer.from(part)))),
      etag,
    );
  }

  /** A copy, so that no caller can change the catalog through it. */
  parse(): Value {
    return JSON.parse(this.json.toString()) as Value;
  }
}
