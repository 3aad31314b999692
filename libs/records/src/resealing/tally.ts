import type { ResealProgress } from '../records.replies';

/** What one run has found so far. */
export class Tally {
  resealed = 0;
  current = 0;
  readonly failures = new Map<string, string>();
  readonly passedOver = new Map<string, string>();
  private readonly unreadable = new Map<string, number>();

  constructor(readonly keyId: string) {}

  cannotOpen(place: string): void {
    const count = (this.unreadable.get(place) ?? 0) + 1;
    this.unreadable.set(place, count);
    this.failures.set(place, `No key of this node opens ${count === 1 ? '1 secret' : `${count} secrets`} there.`);
  }

  at(place: string): ResealProgress {
    return { place, resealed: this.resealed, current: this.current };
  }
}
