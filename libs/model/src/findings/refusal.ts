import type { Finding } from './finding';

export type RefusalCode =
  | 'INVALID_REQUEST'
  | 'VALIDATION_ERROR'
  | 'PAYLOAD_TOO_LARGE'
  | 'UNAUTHENTICATED'
  | 'FORBIDDEN'
  | 'APPROVAL_REQUIRED'
  | 'NOT_OVERRIDABLE'
  | 'NOT_CREATABLE'
  | 'RESOURCE_NOT_FOUND'
  | 'NO_DRAFT'
  | 'VERSION_NOT_FOUND'
  | 'COMMIT_NOT_FOUND'
  | 'RESOURCE_CONFLICT'
  | 'METADATA_CONFLICT'
  | 'VERSION_NOT_RESTORABLE'
  | 'DESTRUCTIVE_CHANGE'
  | 'ITEM_IN_USE'
  | 'ERASED'
  | 'INVALID_METADATA'
  | 'WRITABLE_PACKAGE_REQUIRED';

/** A request that the rules turn down. Nothing was changed. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  /** For a name that was given up, the one that its item has now. */
  declare renamedTo?: string;
  /** In a batch of records, the place of the row that was refused. */
  declare index?: number;

  constructor(
    readonly code: RefusalCode,
    message: string,
    readonly issues: readonly Finding[] = [],
    /** How many findings lie beyond the limit of `issues`. */
    readonly omitted = 0,
  ) {
    super(message);
  }
}
