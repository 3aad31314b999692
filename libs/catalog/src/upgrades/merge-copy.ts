import { type JsonObject, mergeJson } from '@metaledger/json';
import { type Definition, ERASED_KEY, itemRef } from '@metaledger/model';
import type { CopyBases } from '../access/caller';
import type { ItemEdit } from '../edits/item-edit';
import { hasRenamesSince } from '../identity/renames-since';
import { inPresentNames } from '../renames/earlier-names';
import type { Catalog } from '../state/catalog';
import type { Slot } from '../state/slot';

/** A copy with the environment's changes merged in, and the paths at which its own value stayed. */
export function rebased(
  catalog: Catalog,
  { ref, active, packageId, copiedFrom }: Slot,
  original: Definition,
  bases: CopyBases,
): { edit: ItemEdit & { definition: Definition }; kept: string[] } {
  const [copy, kept] = [active ?? original, [] as string[]];
  const base =
    copiedFrom === original.hash ? original.body : baseInPresentNames(catalog, original, bases.get(copiedFrom ?? ''));
  const body = mergeJson(base, copy.body, original.body, {
    settle({ path }) {
      kept.push(path);
      return 'change';
    },
  });
  const definition = copy.withBody(body as JsonObject);
  const edit = { ref, event: 'ItemSaved', packageId, copiedFrom: original.hash, cause: { kind: 'rebased' } } as const;
  return { edit: { ...edit, definition: definition.sameAs(copy) ? copy : definition }, kept };
}

/** Renames have rewritten the copy too, and that is no edit of the organization's. */
function baseInPresentNames(
  catalog: Catalog,
  original: Definition,
  base: { body: JsonObject; seq: number } | undefined,
): JsonObject | undefined {
  if (!base || ERASED_KEY in base.body || !hasRenamesSince(catalog, base.seq)) return base?.body;
  const ref = itemRef(original.type.name, String(base.body.name));
  return inPresentNames(catalog, ref, original.withBody(base.body), base.seq).definition?.body;
}
