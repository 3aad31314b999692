import { isObject, type JsonObject, without } from '@metaledger/json';
import { type Definition, itemKey, type ItemRef, mapParts, PARTS } from '@metaledger/model';
import { identify } from '../identity/identify';
import type { Catalog } from '../state/catalog';

const KEY = 'renamedFrom';

const hasKey = (part: unknown): boolean => isObject(part) && typeof part[KEY] === 'string';

export const declaresRenames = ({ type, body }: Definition): boolean =>
  hasKey(body) || (type.parts ?? []).some((kind) => Object.values(body[PARTS[kind].key] ?? {}).some(hasKey));

/** The stored item that a body would replace: the one of its name, or the one that it renames. */
export function predecessorOf(
  catalog: Catalog,
  ref: ItemRef,
  definition: Definition | undefined,
): Definition | undefined {
  return catalog.slot(identify(catalog, [{ ref, definition }]).sources.get(itemKey(ref)) ?? ref)?.active;
}

/** The keys are orders, and no part of what is served. So a file means the same once they are taken out of it. */
export function withoutRenameKeys(definition: Definition): Definition {
  if (!declaresRenames(definition)) return definition;
  const stripped = (part: JsonObject): JsonObject => (hasKey(part) ? without(part, [KEY]) : part);
  const kinds = definition.type.parts ?? [];
  return definition.withBody(kinds.reduce((body, kind) => mapParts(body, kind, stripped), stripped(definition.body)));
}
