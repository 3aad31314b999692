import type { ItemEvent } from '@metaledger/catalog';
import type { ItemTrail } from './item-trail';

/** The versions `first` to `last` of an item, which it had under one name. */
export interface VersionRun {
  trail: ItemTrail;
  first: number;
  last: number;
}

/** What renames have done under one name. */
interface Moves {
  /** With no `from`, a new item took the name in the commit that freed it. */
  arrivals: { seq: number; version: number; from?: ItemTrail }[];
  departures: { seq: number; to: ItemTrail }[];
}

const NO_MOVES: Moves = { arrivals: [], departures: [] };

/** Follows items across their renames. Like the rest of the index, it is built from headers alone. */
export class RenameIndex {
  private readonly moves = new Map<ItemTrail, Moves>();

  addItemEvent(event: ItemEvent, seq: number, trail: ItemTrail, from: ItemTrail | undefined): void {
    if (from) this.movesOf(from).departures.push({ seq, to: trail });
    if (from ?? (event.renamedTo !== undefined && event.event !== 'ItemDeleted'))
      this.movesOf(trail).arrivals.push({ seq, version: event.version, from });
  }

  /**
   * The versions of the item that has a name, oldest first and under each name that it had. A name that was given up
   * stands for an item that was deleted under it, or else for the one that left it last.
   */
  lineageOf(named: ItemTrail): VersionRun[] {
    const left = this.moves.get(named)?.departures.at(-1)?.seq;
    const isFree = left !== undefined && named.activeVersionAt(Infinity) < this.firstAfter(named, left);
    const deletedAt = isFree ? this.lastDeletedAt(named) : undefined;
    let trail = (isFree && deletedAt === undefined ? this.since(named, left - 1) : undefined) ?? named;
    const runs: VersionRun[] = [];
    for (let until = deletedAt ?? Infinity; ;) {
      const { arrivals, departures } = this.moves.get(trail) ?? NO_MOVES;
      const arrival = arrivals.findLast(({ seq }) => seq <= until);
      const departure = departures.findLast(({ seq }) => seq <= until)?.seq ?? 0;
      const hasArrived = arrival && arrival.seq >= departure;
      const first = hasArrived ? arrival.version : this.firstAfter(trail, departure);
      runs.push({ trail, first, last: trail.versionAt(until) });
      if (!hasArrived || !arrival.from) return runs.reverse();
      [trail, until] = [arrival.from, arrival.seq - 1];
    }
  }

  /** Where the item that was under a name at `seq` is now. Nothing if another has replaced it. */
  private since(start: ItemTrail, seq: number): ItemTrail | undefined {
    for (let [trail, after] = [start, seq]; ;) {
      const { arrivals, departures } = this.moves.get(trail) ?? NO_MOVES;
      const departure = departures.find((move) => move.seq > after);
      if (arrivals.some((move) => move.seq > after && move.seq < (departure?.seq ?? Infinity))) return undefined;
      if (!departure) return trail;
      [trail, after] = [departure.to, departure.seq];
    }
  }

  /** The last moment at which a name was that of a deleted item, before a rename took it. */
  private lastDeletedAt(trail: ItemTrail): number | undefined {
    const { arrivals, departures } = this.moves.get(trail) ?? NO_MOVES;
    const taken = arrivals.findLast(({ seq }) => {
      const departure = departures.findLast((move) => move.seq <= seq)?.seq ?? 0;
      return trail.activeVersionAt(seq - 1) >= this.firstAfter(trail, departure);
    });
    return taken && taken.seq - 1;
  }

  /** The first version of whatever has a name after its item left at `seq`. */
  private firstAfter(trail: ItemTrail, seq: number): number {
    return this.moves.get(trail)?.arrivals.find((move) => move.seq === seq)?.version ?? trail.versionAt(seq) + 1;
  }

  private movesOf(trail: ItemTrail): Moves {
    const moves = this.moves.get(trail) ?? { arrivals: [], departures: [] };
    this.moves.set(trail, moves);
    return moves;
  }
}
