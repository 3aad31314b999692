import type { ItemRef } from '@metaledger/model';
import type { ChangeEvent } from '../change-requests/change-events';
import { CHANGE_EVENTS } from '../change-requests/change-requests';
import { CODE_EVENTS, type CodeEvent } from '../code/code-events';
import { RESEAL_EVENTS, type ResealEvent } from '../datasources/reseal';
import { ITEM_EVENTS, type ItemEvent } from '../edits/item-events';
import { type BodiesErased, ERASURE_EVENTS } from '../erasure/erasure-events';
import { IDENTITY_EVENTS, type IdentityEvent } from '../identity/identity-events';
import { PACKAGE_EVENTS, type PackageEvent } from '../packages/package';
import { POLICY_EVENTS, type PolicyEvent } from '../policy/policy';
import type { CatalogState } from '../state/catalog-state';
import type { EventKind, EventKinds, Fact, Replay } from '../state/event-kind';
import type { Stamp } from '../state/slot';

/** Only version 0.2.0 wrote it, and it has no effect. */
type SchemaAdded = { event: 'SchemaAdded' } & ItemRef;

export type CatalogEvent =
  | ItemEvent
  | IdentityEvent
  | CodeEvent
  | PolicyEvent
  | ResealEvent
  | PackageEvent
  | ChangeEvent
  | BodiesErased
  | SchemaAdded;

export type CatalogFact = Fact<CatalogEvent>;

/** How each event evolves the catalog, and how it is replayed. The live path, the boot and the history index read only this. */
const EVENTS: EventKinds<CatalogEvent, Replay> = {
  ...ITEM_EVENTS,
  ...IDENTITY_EVENTS,
  ...CODE_EVENTS,
  ...POLICY_EVENTS,
  ...RESEAL_EVENTS,
  ...PACKAGE_EVENTS,
  ...CHANGE_EVENTS,
  ...ERASURE_EVENTS,
  SchemaAdded: { replay: 'never' },
};

export const EVENT_NAMES: ReadonlySet<string> = new Set(Object.keys(EVENTS));

export const kindOf = ({ event }: CatalogEvent): EventKind<CatalogEvent> => EVENTS[event] as EventKind<CatalogEvent>;

/** Applies what happened. It never judges: the log is the truth. */
export function evolve(catalog: CatalogState, fact: CatalogFact, stamp: Stamp): void {
  kindOf(fact.event).evolve?.(catalog, fact, stamp);
}
