import { bodyHashOf, changesActive, changesDraft, type ItemEvent } from '@metaledger/catalog';
import type { ItemRef } from '@metaledger/model';
import { countUpTo } from './sorted';

const ACTIVE = 1;
const DRAFT = 2;
const FLAGS = 4;
const HASH_LENGTH = 'sha256:'.length + 64;

/** A body, by its hash and the commit that holds it. A deletion has no hash. */
export interface AppliedBody {
  seq: number;
  hash?: string;
}

/** When each version of one item was written. One number a version keeps a million of them small. */
export class ItemTrail {
  /** The body that an apply last gave it, directly or through a change request, and the commit that made that live. */
  applied?: AppliedBody & { liveAt: number };
  /** Each time that it was deleted, and then saved with another body. A rollback or a revert is not among them. */
  replacements?: { deletedAt: number; madeAt: number }[];
  private deletion?: { seq: number; hash?: string };
  /** Written over in place. A string for each version would live long enough to burden a boot's garbage collector. */
  private readonly hashBytes = Buffer.allocUnsafe(HASH_LENGTH);
  private hashLength = 0;
  private readonly marks: number[] = [];
  /** Each move of the active body into or out of a package. Most items have none. */
  private moves?: { seq: number; packageId?: string }[];

  constructor(readonly ref: ItemRef) {}

  get length(): number {
    return this.marks.length;
  }

  /** The hash of the active body at the head. */
  get activeHash(): string | undefined {
    return this.hashLength === 0 ? undefined : this.hashBytes.toString('latin1', 0, this.hashLength);
  }

  add(seq: number, event: ItemEvent): void {
    // An item that is renamed to this name brings its version along.
    while (this.marks.length < event.version - 1) this.marks.push(seq * FLAGS);
    const isActive = changesActive(event);
    this.marks.push(seq * FLAGS + (isActive ? ACTIVE : 0) + (changesDraft(event) ? DRAFT : 0));
    if (!isActive) return;
    if (this.deletion || event.event === 'ItemDeleted') this.noteDeletion(seq, event);
    this.hashLength = this.hashBytes.write(bodyHashOf(event) ?? '', 'latin1');
    const packageId = event.event === 'ItemDeleted' ? undefined : event.packageId;
    if (packageId !== this.moves?.at(-1)?.packageId) (this.moves ??= []).push({ seq, packageId });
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

  private noteDeletion(seq: number, event: ItemEvent): void {
    const { deletion } = this;
    const isDeleted = event.event === 'ItemDeleted';
    this.deletion = isDeleted && event.renamedTo === undefined ? { seq, hash: this.activeHash } : undefined;
    if (
      deletion &&
      !isDeleted &&
      event.event !== 'ItemRestored' &&
      event.renamedFrom === undefined &&
      bodyHashOf(event) !== deletion.hash
    )
      (this.replacements ??= []).push({ deletedAt: deletion.seq, madeAt: seq });
  }

  private lastWith(flag: number, seq: number): number {
    let version = this.versionAt(seq);
    while (version > 0 && (((this.marks[version - 1] ?? 0) % FLAGS) & flag) === 0) version--;
    return version;
  }
}
