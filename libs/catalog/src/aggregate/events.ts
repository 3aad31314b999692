import { CHANGE_EVENTS } from '../change-requests/change-requests';
import { CODE_EVENTS } from '../code/code-events';
import { RESEAL_EVENTS } from '../datasources/reseal';
import { ITEM_EVENTS } from '../edits/item-events';
import { ERASURE_EVENTS } from '../erasure/erasure-events';
import { IDENTITY_EVENTS } from '../identity/identity-events';
import { RETIRED_EVENTS } from '../identity/retired-events';
import { PACKAGE_EVENTS } from '../packages/package';
import { POLICY_EVENTS } from '../policy/policy';
import { REMOVAL_EVENTS } from '../removal/remove-organization';
import type { CatalogState } from '../state/catalog-state';
import type { EventKind, EventKinds, Fact, Replay } from '../state/event-kind';
import type { Stamp } from '../state/slot';

/** How each event evolves the catalog, and how it is replayed. The live path, the boot and the history index read only this. */
const TABLE = [
  ITEM_EVENTS,
  IDENTITY_EVENTS,
  CODE_EVENTS,
  POLICY_EVENTS,
  RESEAL_EVENTS,
  PACKAGE_EVENTS,
  CHANGE_EVENTS,
  ERASURE_EVENTS,
  REMOVAL_EVENTS,
  RETIRED_EVENTS,
] as const;

type EventIn<Part> = Part extends EventKinds<infer Event, Replay> ? Event : never;

export type CatalogEvent = EventIn<(typeof TABLE)[number]>;
export type CatalogFact = Fact<CatalogEvent>;

const EVENTS = Object.assign({}, ...TABLE) as Record<CatalogEvent['event'], EventKind<CatalogEvent>>;

export const EVENT_NAMES: ReadonlySet<string> = new Set(Object.keys(EVENTS));

export const kindOf = ({ event }: CatalogEvent): EventKind<CatalogEvent> => EVENTS[event];

/** Applies what happened. It never judges: the log is the truth. */
export function evolve(catalog: CatalogState, fact: CatalogFact, stamp: Stamp): void {
  kindOf(fact.event).evolve?.(catalog, fact, stamp);
}
