import type { ItemRef } from '../item-ref';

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

/** These change how the log keeps things, and nothing that is served. */
export type UpkeepEvent = BodiesErased | { event: 'SecretsResealed'; keyId: string };
