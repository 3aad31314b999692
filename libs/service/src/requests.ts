import type { Precondition } from '@metaledger/catalog';

export interface Scope {
  /** The organization to act in. A caller who is bound to one always acts in that. */
  organizationId?: string;
}

export interface ReadOptions extends Scope {
  /** A `seq` or an ISO time in the past. */
  at?: number | string;
}

export interface WriteOptions extends Scope {
  /** Gives the verdict, and appends nothing. */
  dryRun?: boolean;
  message?: string;
  requestId?: string;
}

export interface ItemName {
  /** Singular or plural. */
  type: string;
  name: string;
}

export type ItemWrite = ItemName & WriteOptions & Precondition;

export interface Page {
  limit?: number;
  offset?: number;
}

export const pageOf = <Item>(items: readonly Item[], { limit = Infinity, offset = 0 }: Page): Item[] =>
  items.slice(offset, offset + limit);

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
