import type { ItemRef, RawFinding } from '@metaledger/model';

/** Tells whoever rebases a copy where the environment's change did not get through. */
export const copyKept = (item: ItemRef, paths: readonly string[]): RawFinding[] =>
  paths.map((path) => ({
    rule: 'copy-kept',
    severity: 'warning',
    item,
    path,
    message: "The organization and the environment have both changed this, so the organization's value stays.",
    hint: "The item's layers show the environment's value.",
  }));
