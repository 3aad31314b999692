import type { Definition } from '@metaledger/model';
import type { CatalogState } from './catalog-state';
import type { Stamp } from './slot';

export interface AnyEvent {
  readonly event: string;
}

/** An event, with the body that its hash names. */
export interface Fact<Event extends AnyEvent = AnyEvent> {
  readonly event: Event;
  readonly definition?: Definition;
}

/**
 * Which events of a kind a boot folds. `always` is right for any event. So is `indexed` for one that is small and has no
 * body, which is then kept in memory. The other two skip what cannot count any more: all but an item's `latest`, and
 * those of a change request that is no longer `open`.
 */
export type Replay = 'always' | 'indexed' | 'latest' | 'open';

/** An event that evolves the catalog must say how it is replayed, so none can work live and be gone after a restart. */
export type EventKind<Event extends AnyEvent, How extends Replay = Replay> =
  | {
      readonly evolve: (catalog: CatalogState, fact: Fact<Event>, stamp: Stamp) => void;
      readonly replay: How;
      /** The metadata type of the body that its `hash` names, if it can have one. */
      readonly bodyType?: (event: Event) => string;
    }
  | { readonly replay: 'never'; readonly evolve?: undefined; readonly bodyType?: undefined };

/** A room's part of the table of events. */
export type EventKinds<Event extends AnyEvent, How extends Replay = 'always'> = {
  readonly [Name in Event['event']]: EventKind<Event & { event: Name }, How>;
};

/** For a fork, whose events are not in the log yet. */
export const UNSTAMPED: Stamp = { seq: Infinity, ts: '', actor: '' };
