import type { ItemRef } from '@metaledger/model';

/** What a command was about. */
export interface RefusedTarget extends Partial<ItemRef> {
  packageId?: string;
  change?: string;
  tokenId?: string;
  tokenName?: string;
  /** The commit of a revert or of a package's rollback, as the caller named it. */
  commitSeq?: number;
  commitId?: string;
  /** Where an import was to read. */
  datasource?: string;
  table?: string;
}

/** Who was refused what, and why. Never the body. */
export interface RefusalRecord extends RefusedTarget {
  ts: string;
  actor: string;
  command: string;
  code: string;
  rules: string[];
  requestId?: string;
  /** The items that the findings of a batch name. */
  items?: ItemRef[];
  /** The first items of a bundle, and how many it had. */
  bundle?: ItemRef[];
  bundleSize?: number;
  /** Set when the record stands for this many refusals that came too fast to list. */
  count?: number;
}

/** What a refusal is held against. Of a bundle, that is the items at fault, or all if the fault is none of theirs. */
export function itemsOf(record: RefusalRecord): ItemRef[] {
  const { type, name, organizationId, datasource, bundle = [], items = bundle } = record;
  const own = type !== undefined && name !== undefined ? [{ type, name, organizationId }] : items;
  return datasource === undefined ? own : [...own, { type: 'datasource', name: datasource }];
}
