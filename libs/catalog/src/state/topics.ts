import type { Definition } from '../definition';
import { itemKey, type ItemRef, nameKey } from '../item-ref';

/** The questions that the catalog's indexes answer. */
export const topics = {
  referringTo: nameKey,
  overriding: (ref: ItemRef): string => `overriding:${nameKey(ref)}`,
  yielding: (ref: ItemRef): string => `yielding:${nameKey(ref)}`,
  formerly: (ref: ItemRef): string => `formerly:${itemKey(ref)}`,
  inPackage: (id: string): string => `package:${id}`,
  drafted: 'drafted',
};

export const referenceTopics = (definition: Definition | undefined): string[] =>
  definition?.references.flatMap(({ target, listens = [] }) => [topics.referringTo(target), ...listens]) ?? [];

export const entryTopics = (definition: Definition | undefined): string[] =>
  definition?.entries
    ? [...definition.entries.keys()].map((name) => topics.yielding({ type: definition.type.name, name }))
    : [];
