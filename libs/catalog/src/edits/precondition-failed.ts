import { type Definition, describeItem, type ItemRef, type Refusal, refuseItem } from '@metaledger/model';

export interface Precondition {
  /** Hashes, one of which the body being replaced must have. `*` stands for any. */
  ifMatch?: readonly string[];
  createOnly?: boolean;
}

/** `If-Match` and `If-None-Match`. `stored` is what the command would overwrite, and `seen` is what a read gives. */
export function preconditionFailed(
  { ifMatch, createOnly }: Precondition,
  ref: ItemRef,
  stored: Definition | undefined,
  seen = stored,
): Refusal | undefined {
  const hint = 'Read it again, and redo your change on what is there now.';
  const conflict = (message: string): Refusal =>
    refuseItem('METADATA_CONFLICT', 'precondition-failed', ref, message, hint);
  if (createOnly && stored) return conflict(`The ${describeItem(ref)} already exists.`);
  if (!ifMatch || (seen && (ifMatch.includes('*') || ifMatch.includes(seen.hash)))) return undefined;
  return conflict(
    `The ${describeItem(ref)} ${seen ? `has changed since you read it, to ${seen.hash}` : 'does not exist'}.`,
  );
}
