import { type Definition, itemKey, type ItemRef, nameKey } from '@metaledger/model';
import { activePackageOf, draftPackageOf, type Slot } from './slot';

/** The questions that the catalog's indexes answer. */
export const topics = {
  referringTo: nameKey,
  overriding: (ref: ItemRef): string => `overriding:${nameKey(ref)}`,
  yielding: (ref: ItemRef): string => `yielding:${nameKey(ref)}`,
  inPackage: (id: string): string => `package:${id}`,
  drafted: 'drafted',
  /** The stored extensions that one scope has for an object. */
  extending: (object: ItemRef): string => `extending:${itemKey(object)}`,
  /** An organization's objects and extensions. */
  schemaOf: (organizationId: string): string => `schema:${organizationId}`,
  /** Organizations' items are indexed apart, so that one organization's work does not grow with the others. */
  within: (organizationId: string, topic: string): string => `${organizationId} ${topic}`,
  withinAny: (topic: string): string => `* ${topic}`,
};

export const referenceTopics = (definition: Definition | undefined): string[] =>
  definition?.references.flatMap(({ target, listens = [] }) => [topics.referringTo(target), ...listens]) ?? [];

export const entryTopics = (definition: Definition | undefined): string[] =>
  definition?.entries
    ? [...definition.entries.keys()].map((name) => topics.yielding({ type: definition.type.name, name }))
    : [];

export function membershipTopics(slot: Slot | undefined): string[] {
  if (!slot) return [];
  const { ref, active, draft } = slot;
  const found = entryTopics(active);
  if (draft) found.push(topics.drafted);
  const extended = active?.type.extends?.(active.body);
  if (extended !== undefined) found.push(topics.extending({ ...ref, type: 'object', name: extended }));
  if ((active ?? draft) && ref.organizationId !== undefined) found.push(topics.overriding(ref));
  if (active?.type.isSchema && ref.organizationId !== undefined) found.push(topics.schemaOf(ref.organizationId));
  for (const id of [activePackageOf(slot), draftPackageOf(slot)])
    if (id !== undefined) found.push(topics.inPackage(id));
  return found;
}
