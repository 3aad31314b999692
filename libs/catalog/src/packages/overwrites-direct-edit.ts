import { mergeJson, quote, sameJson } from '@metaledger/json';
import type { Definition, RawFinding } from '@metaledger/model';
import type { ItemEdit } from '../edits/item-edit';

/** A bundle undoes an edit if merging that edit into it would change it. `applied` is the item as the last apply left it. */
export function overwritesDirectEdit(
  { ref, definition }: ItemEdit,
  applied: Definition | undefined,
  live: Definition | undefined,
  edit: { actor: string; seq: number },
): RawFinding[] {
  const merged = mergeJson(applied?.body, definition?.body, live?.body, { settle: () => 'live' });
  if (sameJson(merged, definition?.body)) return [];
  const message = `This would undo what ${quote(edit.actor)} did at seq ${edit.seq}, after the last apply.`;
  const hint = 'Export the item into your files to keep that edit.';
  return [{ rule: 'overwrites-direct-edit', severity: 'warning', item: ref, path: '', message, hint }];
}
