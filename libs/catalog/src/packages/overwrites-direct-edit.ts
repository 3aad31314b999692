import { type JsonObject, mergeJson, nameAt, quote, sameJson } from '@metaledger/json';
import {
  type Definition,
  hasPart,
  itemKey,
  itemRef,
  type PartKind,
  type RawFinding,
  withPartsRenamed,
} from '@metaledger/model';
import { isOnlyRenamed, type ItemEdit } from '../edits/item-edit';
import { type Followed, inPresentNames } from '../renames/earlier-names';
import type { Catalog } from '../state/catalog';

/** An item that somebody has changed in another way since the last apply. */
export interface DirectEdit {
  readonly actor: string;
  readonly seq: number;
  /** The body that the apply had left, and the commit in whose names that is written. */
  readonly applied?: Definition;
  readonly appliedAt: number;
}

/** By the item's key. Only the log knows them, so commands bring them along. */
export type DirectEdits = ReadonlyMap<string, DirectEdit>;

/** A bundle undoes an edit if merging that edit into it would change it. */
export function overwritesDirectEdit(
  catalog: Catalog,
  edit: ItemEdit,
  directEdits: DirectEdits | undefined,
): RawFinding[] {
  const { ref, definition, renaming = {} } = edit;
  const source = renaming.source?.ref ?? ref;
  const direct = directEdits?.get(itemKey(source));
  if (
    !direct ||
    (isOnlyRenamed(edit) && !renaming.source && !renaming.parts) ||
    (renaming.to !== undefined && !renaming.source)
  )
    return [];

  const live = catalog.slot(source)?.active;
  const applied = inPresentNames(
    catalog,
    itemRef(ref.type, nameAt(direct.applied?.body, 'name') ?? source.name, ref.organizationId),
    direct.applied,
    direct.appliedAt,
  );
  const inFiles = (body: JsonObject | undefined): JsonObject | undefined =>
    body && { ...withPartsRenamed(body, renaming.parts ?? []), name: ref.name };
  const merged = mergeJson(inFiles(applied.definition?.body), definition?.body, inFiles(live?.body), {
    settle: () => 'live',
  });
  if (sameJson(merged, definition?.body) && !undoesRename(edit, direct, applied)) return [];
  const message = `This would undo what ${quote(direct.actor)} did at seq ${direct.seq}, after the last apply.`;
  return [
    {
      rule: 'overwrites-direct-edit',
      item: ref,
      path: '',
      message,
      hint: 'Export the item into your files to keep that edit, or apply with force.',
    },
  ];
}

/** Files that still have a name of the last apply would take a rename back, or drop what was renamed. */
function undoesRename(
  { ref, definition, renaming = {} }: ItemEdit,
  { applied }: DirectEdit,
  present: Followed,
): boolean {
  if (!applied || !definition) return false;
  if (applied.body.name === ref.name && present.ref.name !== ref.name) return true;
  const wasRenamed = (part: PartKind, name: string): boolean =>
    hasPart(applied.body, part, name) && !hasPart(present.definition?.body, part, name);
  return (renaming.parts ?? []).some(({ part, to }) => wasRenamed(part, to));
}
