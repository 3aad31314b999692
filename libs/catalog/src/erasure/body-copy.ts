import type { ItemRef } from '@metaledger/model';
import type { ChangeId } from '../change-requests/change-events';

/** One place in the log that names a body. With neither a version nor a change, it is a record of code. */
export interface BodyCopy {
  readonly ref: ItemRef;
  readonly seq: number;
  /** Absent for a version that is a deletion or a discard. */
  readonly hash?: string;
  readonly version?: number;
  readonly change?: ChangeId;
  /** For the resolution of a conflict, the hash of the live body that it repeats a part of. */
  readonly quotes?: string;
  /** Whether it is of the item that is being erased. Those of other items count only where they are equal to one. */
  readonly isOwn: boolean;
  readonly isErased: boolean;
  /** For an extension, its object. */
  readonly extend?: string;
}
