import { isObject, type Precondition } from '@metaledger/catalog';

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

/** A text in a body that has not been checked yet. */
export function textAt(body: unknown, key: string): string | undefined {
  const value = isObject(body) ? body[key] : undefined;
  return typeof value === 'string' ? value : undefined;
}

/** A label may be a map of locales. */
export function labelOf(label: unknown): string | undefined {
  const [text] = isObject(label) ? [label.en ?? Object.values(label)[0]] : [label];
  return typeof text === 'string' ? text : undefined;
}
