import type { Proposal } from '../gate/proposal';
import { changedSince } from '../rules/changed-since';
import type { Catalog } from '../state/catalog';
import { type PastItem, restoration } from './restoration';

export interface Revert {
  kind: 'revert';
  seq: number;
  /** What each item was before the commit, and the version that the commit gave it. */
  items: readonly (PastItem & { version: number })[];
}

export const proposeRevert = (catalog: Catalog, { items }: Revert): Proposal => ({
  changes: items.map((item) => restoration(catalog, item)),
  conflict: changedSince(catalog, items),
  losses: 'advise',
});
