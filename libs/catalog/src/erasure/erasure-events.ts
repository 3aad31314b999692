import type { ItemRef } from '@metaledger/model';
import type { EventKinds } from '../state/event-kind';

/** A body that is gone, and the commits that held it. */
export interface ErasedBody {
  readonly hash: string;
  readonly seqs: readonly number[];
  /** For an extension, its object, whose past cannot be told in full either. */
  readonly extend?: string;
}

export interface BodiesErased extends ItemRef {
  event: 'BodiesErased';
  versions: readonly number[];
  bodies: readonly ErasedBody[];
}

/** It changes how the log keeps things, and nothing that is served. */
export const ERASURE_EVENTS: EventKinds<BodiesErased> = { BodiesErased: { replay: 'never' } };
