import type { Definition } from '../definition';
import { type ItemRef, nameKey } from '../item-ref';

/** The questions that the catalog's indexes answer. */
export const topics = {
  referringTo: nameKey,
  overriding: (ref: ItemRef): string => `overriding:${nameKey(ref)}`,
  yielding: (ref: ItemRef): string => `yielding:${nameKey(ref)}`,
  inPackage: (id: string): string => `package:${id}`,
  drafted: 'drafted',
};

export function referenceTopics(definition: Definition | undefined): string[] {
  const found: string[] = [];
  for (const { target, listens } of definition?.references ?? []) {
    found.push(topics.referringTo(target));
    for (const topic of listens ?? []) found.push(topic);
  }
  return found;
}

export const entryTopics = (definition: Definition | undefined): string[] =>
  definition?.entries
    ? [...definition.entries.keys()].map((name) => topics.yielding({ type: definition.type.name, name }))
    : [];
