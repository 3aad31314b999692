import type { Definition, ItemRef, RawFinding, Refusal } from '@metaledger/model';
import type { Rename, Renames } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import type { AnyEvent, Fact } from '../state/event-kind';
import type { ItemEdit } from './item-edit';

/** What a command asks of the gate. `Event` is the type of its `facts`. */
export interface Proposal<Event extends AnyEvent = never> {
  /** What it does to items. The gate makes their events. */
  readonly edits?: readonly ItemEdit[];
  /** Its other events. They come before those of the items, and the `closing` ones after them. */
  readonly facts?: readonly Fact<Event>[];
  readonly closing?: readonly Fact<Event>[];
  /** The renames that it starts with. Its own edits are measured against the catalog after them. */
  readonly renamed?: Renamed;
  /** The items that it is about, edited or not. */
  readonly named?: readonly ItemRef[];
  /** Set if its renames and identities come from an export. */
  readonly exported?: true;
  /** What it has found itself: warnings, and credentials in the text that it brings. */
  readonly findings?: readonly RawFinding[];
  /** A precondition that failed. It is raised in its turn, after the checks that come before it. */
  readonly conflict?: Refusal;
  /** Whether a destructive edit is refused, or comes back as an advisory. By default it is what was asked for. */
  readonly losses?: 'refuse' | 'advise';
}

/** What a command tells its caller, if the gate lets it pass. */
export interface Gives<Result> {
  readonly result: Result;
}

/** A proposal about one item. It gives the body that the item ends up with. */
export type ItemProposal = Proposal & Gives<Definition | undefined>;

export const editing = (edit: ItemEdit, { findings, conflict, losses }: Proposal): ItemProposal => ({
  edits: [edit],
  findings,
  conflict,
  losses,
  result: edit.definition,
});

/** What some renames do to a catalog. */
export interface Renamed {
  readonly asked: readonly Rename[];
  /** Those, and the ones that come with them. */
  readonly renames: Renames;
  /** What had one of the new names, and gives way. */
  readonly replaced: Renames;
  readonly edits: readonly ItemEdit[];
  /** What carries drafts along. Nothing in them is judged again. */
  readonly drafts?: readonly ItemEdit[];
  /** A fork that has the edits, or with no renames the catalog itself. */
  readonly after: Catalog;
  /** Why they cannot go live. */
  readonly refusal?: Refusal;
}
