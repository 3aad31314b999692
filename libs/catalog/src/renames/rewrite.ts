import { addTo, dotted, isObject, type JsonObject } from '@metaledger/json';
import type { Definition } from '@metaledger/model';
import type { Viewpoint } from '../findings/viewpoint';
import type { NewNames } from '../identity/renames';
import { type Mention, mentionsIn, respelt } from './mentions';

export const isRenamed = ({ from, to }: Mention): boolean => from !== to;

/** Every name in a body, if one of them is renamed. */
export function mentionsOf(view: Viewpoint, renames: NewNames, { references }: Definition): Mention[] {
  const mentions = references.flatMap((reference) => mentionsIn(view, renames, reference));
  return mentions.some(isRenamed) ? mentions : [];
}

/** A body in which the mentions have their new names, and nothing else differs. Keys keep their order. */
export function withMentionsRenamed(body: JsonObject, mentions: readonly Mention[]): JsonObject {
  const [inKeys, inValues] = [new Map<string, Mention[]>(), new Map<string, Mention[]>()];
  for (const mention of mentions) addTo(mention.reference.isKey ? inKeys : inValues, mention.reference.path, mention);

  const visit = (value: unknown, path: string): unknown => {
    if (typeof value === 'string') return inValues.has(path) ? respelt(value, inValues.get(path) ?? []) : value;
    if (Array.isArray(value)) return value.map((entry, at) => visit(entry, dotted(path, at)));
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, entry]) => [key, visit(entry, dotted(path, key))] as const);
    return withKeys(entries, (key) => respelt(key, inKeys.get(dotted(path, key)) ?? []));
  };
  return mentions.length === 0 ? body : (visit(body, '') as JsonObject);
}

/** If two keys would become one, all stay as they are, so that no value is lost. The gate then reports the old name. */
export function withKeys(
  entries: readonly (readonly [string, unknown])[],
  keyFor: (key: string) => string,
): JsonObject {
  const renamed = new Map(entries.map(([key, value]) => [keyFor(key), value]));
  return Object.fromEntries(renamed.size === entries.length ? renamed : entries);
}
