import type { Definition } from '../definition';
import type { ItemEvent, PackageEvent } from '../events/events';
import type { RawFinding } from '../finding';
import type { ItemRef } from '../item-ref';
import type { Refusal } from '../refusal';
import type { Package } from '../state/package';
import type { Policy } from '../state/policy';

/** One thing that a command wants done to one item. */
export interface Change {
  readonly ref: ItemRef;
  readonly event: ItemEvent['event'];
  /** Absent for a deletion or a discard. */
  readonly definition?: Definition;
  /** The package that the item ends up in. */
  readonly packageId?: string;
  /** Whether the item may leave the package that it is in. */
  readonly move?: boolean;
  readonly restoredFromVersion?: number;
  /** Set when the command brings the secret that the body names, which is sealed before the append. */
  readonly bringsSecret?: boolean;
}

/** Every command reduces to this, and the gate judges nothing else. */
export interface Proposal {
  readonly changes: readonly Change[];
  /** Applied before the changes, except a deletion, which comes last. */
  readonly packageEvents?: readonly PackageEvent[];
  /** The new policy, if the command changes it. */
  readonly policy?: Policy;
  /** What the command itself has to warn of. */
  readonly warnings?: readonly RawFinding[];
  /** Preconditions that failed. They are raised in their turn, after the checks that come before them. */
  readonly conflict?: Refusal;
  /** Whether a destructive change is refused, comes back as an advisory, or is what was asked for. */
  readonly losses: 'refuse' | 'advise' | 'ignore';
  /** How many items of a bundle were there already. */
  readonly unchanged?: number;
  readonly plan?: string;
  /** The package that a command is about, as it was when the command was judged. */
  readonly package?: Package;
}

export const isLive = ({ event }: Change): boolean => event !== 'DraftSaved' && event !== 'DraftDiscarded';
