import type { Definition, ItemRef, Origin } from '@metaledger/model';

/** The item that a name resolves to. */
export interface Served {
  readonly ref: ItemRef;
  /** As written. */
  readonly base: Definition;
  /** With its extensions. */
  readonly definition: Definition;
  readonly origin: Origin;
  readonly packageId?: string;
  readonly definedIn?: string;
}

/** Code wins. Then comes an organization's own item, and last the environment's. */
const rankOf = ({ origin, ref }: Served): number => (origin === 'code' ? 0 : ref.organizationId === undefined ? 2 : 1);

export const byPrecedence = (left: Served, right: Served): number => rankOf(left) - rankOf(right);

/** Which of two items with one name is served. Of two equals, it is the first. */
export const winnerOf = <Item extends Served>(first: Item | undefined, second: Item | undefined): Item | undefined =>
  !first || (second && byPrecedence(second, first) < 0) ? second : first;
