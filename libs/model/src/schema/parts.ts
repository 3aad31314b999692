import { isObject, type JsonObject, nameAt } from '@metaledger/json';

/** The parts of an item that have names of their own, and where each kind stands. */
export const PARTS = {
  field: { type: 'object', key: 'fields' },
  measure: { type: 'dataset', key: 'measures' },
  dimension: { type: 'dataset', key: 'dimensions' },
} as const;

export type PartKind = keyof typeof PARTS;
export const PART_KINDS = Object.keys(PARTS) as PartKind[];

export interface PartRename {
  readonly part: PartKind;
  readonly from: string;
  readonly to: string;
}

/** An item's parts of one kind, by name. The body need not have its shape. */
export function partsIn(body: JsonObject | undefined, kind: PartKind): Map<string, unknown> {
  const parts = body?.[PARTS[kind].key];
  if (!Array.isArray(parts)) return new Map(isObject(parts) ? Object.entries(parts) : []);
  return new Map((parts as unknown[]).map((part) => [nameAt(part, 'name') ?? '', part]));
}

/** A body in which `change` has replaced each part of one kind. */
export function mapParts(body: JsonObject, kind: PartKind, change: (part: JsonObject) => JsonObject): JsonObject {
  const [{ key }, changed] = [PARTS[kind], (part: unknown): unknown => (isObject(part) ? change(part) : part)];
  const parts = body[key];
  if (Array.isArray(parts)) return { ...body, [key]: parts.map(changed) };
  if (!isObject(parts)) return body;
  return { ...body, [key]: Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, changed(part)])) };
}

/** Gives parts their new names, in their old places. A part that has such a name already gives way. */
export function withPartsRenamed(body: JsonObject, renames: readonly PartRename[]): JsonObject {
  let result = body;
  for (const kind of new Set(renames.map(({ part }) => part))) {
    const names = new Map(renames.filter(({ part }) => part === kind).map(({ from, to }) => [from, to]));
    const taken = new Set(names.values());
    const parts = [...partsIn(body, kind)]
      .filter(([name]) => names.has(name) || !taken.has(name))
      .map(
        ([name, part]) => [names.get(name) ?? name, isObject(part) ? renamedPart(name, part, names) : part] as const,
      );
    const { key } = PARTS[kind];
    result = { ...result, [key]: Array.isArray(body[key]) ? parts.map(([, part]) => part) : Object.fromEntries(parts) };
  }
  return result;
}

function renamedPart(name: string, part: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  const named = part.name === name ? { ...part, name: names.get(name) ?? name } : part;
  const { derived } = part;
  if (!isObject(derived) || !Array.isArray(derived.of)) return named;
  return { ...named, derived: { ...derived, of: (derived.of as string[]).map((input) => names.get(input) ?? input) } };
}

export function hasPart(body: JsonObject | undefined, kind: PartKind, name: string): boolean {
  const parts = body?.[PARTS[kind].key];
  return isObject(parts) ? Object.hasOwn(parts, name) : partsIn(body, kind).has(name);
}
