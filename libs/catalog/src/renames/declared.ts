import { isObject, type JsonObject, nameAt, without } from '@metaledger/json';
import { type Definition, itemKey, type ItemRef, mapParts, PARTS, partsIn } from '@metaledger/model';
import { itemRename, type Rename, sourceKey } from '../identity/renames';
import type { Catalog } from '../state/catalog';
import { ownItem } from '../state/own-items';

const KEY = 'renamedFrom';

const hasKey = (part: unknown): boolean => isObject(part) && typeof part[KEY] === 'string';

export const declaresRenames = ({ type, body }: Definition): boolean =>
  hasKey(body) || (type.parts ?? []).some((kind) => Object.values(body[PARTS[kind].key] ?? {}).some(hasKey));

/** What the `renamedFrom` keys of a body ask for: a rename wherever the old name exists and the new one does not. */
export function declaredRenames(catalog: Catalog, ref: ItemRef, definition: Definition | undefined): Rename[] {
  if (!definition || !declaresRenames(definition)) return [];
  const bodyOf = (name: string): JsonObject | undefined => ownItem(catalog, { ...ref, name })?.body;
  const former = nameAt(definition.body, KEY);
  const source = former !== undefined && !bodyOf(ref.name) && bodyOf(former) ? { ...ref, name: former } : ref;
  const parts = (definition.type.parts ?? []).flatMap((part) => {
    const present = partsIn(bodyOf(source.name), part);
    return [...partsIn(definition.body, part)].flatMap(([to, body]): Rename[] => {
      const from = nameAt(body, KEY);
      return from !== undefined && present.has(from) && !present.has(to) ? [{ ...source, part, from, to }] : [];
    });
  });
  return source === ref ? parts : [itemRename(source, ref.name), ...parts];
}

/** The same for several bodies. One that takes the name which another gives up is new, and renames nothing. */
export function renamesDeclaredIn(
  catalog: Catalog,
  items: readonly { ref: ItemRef; definition?: Definition }[],
): Rename[] {
  const declared = items.map(({ ref, definition }) => declaredRenames(catalog, ref, definition));
  const given = new Set(declared.flat().flatMap((rename) => (rename.part ? [] : sourceKey(rename))));
  return items.flatMap(({ ref }, at) => (given.size > 0 && given.has(itemKey(ref)) ? [] : (declared[at] ?? [])));
}

/** The stored item that a body would replace: the one of its name, or the one that it renames. */
export function predecessorOf(
  catalog: Catalog,
  ref: ItemRef,
  definition: Definition | undefined,
): Definition | undefined {
  return catalog.slot(declaredRenames(catalog, ref, definition)[0] ?? ref)?.active;
}

/** The keys are orders, and no part of what is served. So a file means the same once they are taken out of it. */
export function withoutRenameKeys(definition: Definition): Definition {
  if (!declaresRenames(definition)) return definition;
  const stripped = (part: JsonObject): JsonObject => (hasKey(part) ? without(part, [KEY]) : part);
  const kinds = definition.type.parts ?? [];
  return definition.withBody(kinds.reduce((body, kind) => mapParts(body, kind, stripped), stripped(definition.body)));
}
