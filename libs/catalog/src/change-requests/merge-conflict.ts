import { type Refusal, refusalFor } from '@metaledger/model';
import { type MergedEdit, openConflicts } from './merge-edit';

/** A change request cannot be merged while it and the live catalog disagree about a value. `force` does not lift this. */
export function mergeConflict(merged: readonly MergedEdit[]): Refusal | undefined {
  const findings = merged.flatMap((edit) =>
    openConflicts(edit).map(({ path }) => ({
      rule: 'merge-conflict',
      item: edit.ref,
      path,
      message: 'The change and the live catalog have each edited this in their own way.',
      hint: 'Resolve the conflict, by taking the value of the change or the live one.',
    })),
  );
  return findings.length > 0 ? refusalFor('METADATA_CONFLICT', findings) : undefined;
}
