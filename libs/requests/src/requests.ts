import type { Precondition } from '@metaledger/catalog';
import { isObject } from '@metaledger/json';

export interface Scope {
  /** The organization to act in. A caller who is bound to one always acts in that. */
  organizationId?: string;
}

export interface ReadOptions extends Scope {
  /** A `seq` or an ISO time in the past. */
  at?: number | string;
  /** Reads the catalog as it would be after the merge of this change request. */
  change?: string;
}

export interface WriteOptions extends Scope {
  /** Gives the verdict, and appends nothing. */
  dryRun?: boolean;
  /** Lets a destructive change, a stale draft, or text that looks like a credential pass. */
  force?: boolean;
  /** Edits this change request, and nothing live. */
  change?: string;
  /** Lets an admin do without the approvals that the policy requires. It needs a message. */
  override?: boolean;
  /** Merges the change into organizations' copies, and sets aside as drafts their items that it would break. */
  organizations?: 'merge';
  message?: string;
  requestId?: string;
}

/** Whether a write leaves what is served as it is, so that an author may make it. */
export const isTrial = ({ dryRun, change }: WriteOptions): boolean => dryRun === true || change !== undefined;

export interface ChangeName extends Scope {
  change: string;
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
