import { bodyHashOf, changesActive, changesDraft, type ItemEvent, type ItemRef } from '@metaledger/catalog';
import { countUpTo } from './sorted';

const ACTIVE = 1;
const DRAFT = 2;
const FLAGS = 4;

/** A body, by its hash and the commit that holds it. A deletion has no hash. */
export interface AppliedBody {
  seq: number;
  hash?: string;
}

/** When each version of one item was written. One number a version keeps a million of them small. */
export class ItemTrail {
  /** The body that an apply last gave it, directly or through a change request, and the commit that made that live. */
  applied?: AppliedBody & { liveAt: number };
  /** The hash of the active body at the head. */
  activeHash?: string;
  private readonly marks: number[] = [];
  /** Each move of the active body into or out of a package. Most items have none. */
  private moves?: { seq: number; packageId?: string }[];

  constructor(readonly ref: ItemRef) {}

  get length(): number {
    return this.marks.length;
  }

  add(seq: number, event: ItemEvent): void {
    // An item that is renamed to this name brings its version along.
    while (this.marks.length < event.version - 1) this.marks.push(seq * FLAGS);
    this.marks.push(seq * FLAGS + (changesActive(event) ? ACTIVE : 0) + (changesDraft(event) ? DRAFT : 0));
    if (changesActive(event)) this.activeHash = bodyHashOf(event);
    const packageId = event.event === 'ItemDeleted' ? undefined : event.packageId;
    if (changesActive(event) && packageId !== this.moves?.at(-1)?.packageId)
      (this.moves ??= []).push({ seq, packageId });
  }

  /** The package of the active body once `seq` was applied. */
  packageAt(seq: number): string | undefined {
    return this.moves?.findLast((move) => move.seq <= seq)?.packageId;
  }

  seqOf(version: number): number | undefined {
    const mark = this.marks[version - 1];
    return mark === undefined ? undefined : Math.floor(mark / FLAGS);
  }

  /** The item's version once `seq` was applied. */
  versionAt(seq: number): number {
    return countUpTo(this.marks, seq * FLAGS + FLAGS - 1);
  }

  /** The version that had last changed the active body at `seq`, or 0. */
  activeVersionAt(seq: number): number {
    return this.lastWith(ACTIVE, seq);
  }

  /** The versions whose events make up the item at `seq`: the last to change its active body, and its draft. */
  standingAt(seq: number): number[] {
    return [...new Set([this.lastWith(ACTIVE, seq), this.lastWith(DRAFT, seq)])].filter((version) => version > 0);
  }

  private lastWith(flag: number, seq: number): number {
    let version = this.versionAt(seq);
    while (version > 0 && (((this.marks[version - 1] ?? 0) % FLAGS) & flag) === 0) version--;
    return version;
  }
}
