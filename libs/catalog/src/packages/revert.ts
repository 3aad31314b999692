import { sameJson } from '@metaledger/json';
import { itemKey, nameKey } from '@metaledger/model';
import type { Caller, Requester } from '../access/caller';
import type { Proposal } from '../edits/proposal';
import { identify, NOTHING_IDENTIFIED } from '../identity/identify';
import { type PastItem, restorations } from '../items/restoration';
import { withRenames } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import type { Steps } from '../state/steps';
import { changedSince, type PackageChange, packageChangedSince } from './changed-since';
import { installation } from './install-package';
import { notReverted } from './not-reverted';
import type { PackageEvent } from './package';
import { switching } from './switch-package';

export interface Revert {
  kind: 'revert';
  seq: number;
  /** What each item was before the commit, and the version that the commit gave it. */
  items: readonly (PastItem & { version: number })[];
  /** The packages that the commit changed, as they were before it and after it. */
  packages?: readonly PackageChange[];
  events?: readonly AnyEvent[];
}

export function proposeRevert(catalog: Catalog, command: Revert, { caller }: Requester): Steps<Proposal<PackageEvent>> {
  const { items, packages = [], events = [] } = command;
  const changed = changedSince(catalog, items) ?? packageChangedSince(catalog, packages);
  const identified = changed ? NOTHING_IDENTIFIED : identify(catalog, items);
  const facts = packages.flatMap((change) => undoing(catalog, change, caller)).map((event) => ({ event }));

  function* propose(renamed: Catalog): Steps<Proposal<PackageEvent>> {
    const { edits, conflict } = yield* restorations(renamed, items, identified);
    const findings = notReverted(events, items, edits, packages);
    return {
      edits,
      facts,
      findings,
      conflict: changed ?? conflict,
      losses: 'advise',
    };
  }
  const reverted = new Set(items.map(({ ref }) => itemKey(ref)));
  return withRenames(catalog, identified, propose, (ref) => reverted.has(itemKey(ref)) || reverted.has(nameKey(ref)));
}

/** Only what the commit changed is undone, so a later switch outlives the revert of a manifest. */
function undoing(catalog: Catalog, { packageId, before, after }: PackageChange, caller: Caller): PackageEvent[] {
  if (!before) return [];
  return [
    ...(sameJson(before.manifest, after?.manifest) ? [] : installation(catalog, before.manifest)),
    ...(before.enabled === after?.enabled ? [] : switching(catalog, packageId, before.enabled, caller)),
  ];
}
