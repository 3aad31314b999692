import { compose, type ItemEvent, itemRename, type ObjectStorage, type Rename } from '@metaledger/catalog';
import { addTo } from '@metaledger/json';
import { type Definition, itemKey, type ItemRef, type PartRename, partsIn } from '@metaledger/model';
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
  parts: { seq: number; renames: readonly PartRename[] }[];
}

const NO_MOVES: Moves = { arrivals: [], departures: [], parts: [] };

/** Follows items across their renames. Like the rest of the index, it is built from headers alone. */
export class RenameIndex {
  private readonly moves = new Map<ItemTrail, Moves>();
  private readonly storages = new Map<string, { seq: number; storage: ObjectStorage }[]>();

  addStorage(ref: ItemRef, storage: ObjectStorage, seq: number): void {
    addTo(this.storages, itemKey(ref), { seq, storage });
  }

  addItemEvent(event: ItemEvent, seq: number, trail: ItemTrail, from: ItemTrail | undefined): void {
    if (from) this.movesOf(from).departures.push({ seq, to: trail });
    if (from ?? (event.renamedTo !== undefined && event.event !== 'ItemDeleted'))
      this.movesOf(trail).arrivals.push({ seq, version: event.version, from });
    if (event.renamedParts) this.movesOf(trail).parts.push({ seq, renames: event.renamedParts });
  }

  storageAt(object: ItemRef, seq: number): ObjectStorage {
    return this.storages.get(itemKey(object))?.findLast((entry) => entry.seq <= seq)?.storage ?? { table: object.name };
  }

  /**
   * The versions of the item that has a name, oldest first and under each name that it had. A name that was given up
   * stands for an item that was deleted under it, or else for the one that left it last.
   */
  lineageOf(named: ItemTrail): VersionRun[] {
    const left = this.moves.get(named)?.departures.at(-1)?.seq;
    const isFree = left !== undefined && named.activeVersionAt(Infinity) < this.firstAfter(named, left);
    const deletedAt = isFree ? this.lastDeletedAt(named) : undefined;
    let trail = (isFree && deletedAt === undefined ? this.since(named, left - 1)?.trail : undefined) ?? named;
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

  /** The renames that take an item, and the parts that it had, back to their names at `seq`. */
  renamesBackTo(trail: ItemTrail, seq: number, definition: Definition): Rename[] {
    const { trail: present = trail, parts = [] } = this.since(trail, seq) ?? {};
    const back = parts
      .filter(({ part = 'field', from }) => partsIn(definition.body, part).has(from))
      .map(({ part, from, to }) => ({ ...present.ref, part, from: to, to: from }));
    return present === trail ? back : [itemRename(present.ref, trail.ref.name), ...back];
  }

  /** Where the item that was under a name at `seq` is now, and how its parts were renamed. Nothing if another has replaced it. */
  private since(start: ItemTrail, seq: number): { trail: ItemTrail; parts: Rename[] } | undefined {
    let [trail, after, parts] = [start, seq, [] as Rename[]];
    for (let partsFrom = seq + 1; ; partsFrom = after) {
      const moves = this.moves.get(trail) ?? NO_MOVES;
      const departure = moves.departures.find((move) => move.seq > after);
      const end = departure?.seq ?? Infinity;
      if (moves.arrivals.some((move) => move.seq > after && move.seq < end)) return undefined;
      for (const { renames } of moves.parts.filter((move) => move.seq >= partsFrom && move.seq < end))
        parts = compose(
          parts,
          renames.map((rename) => ({ ...start.ref, ...rename })),
        );
      if (!departure) return { trail, parts };
      [trail, after] = [departure.to, end];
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
    const moves = this.moves.get(trail) ?? { arrivals: [], departures: [], parts: [] };
    this.moves.set(trail, moves);
    return moves;
  }
}
