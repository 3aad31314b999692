import { type CatalogEvent, Code, type CodeInventory } from '@metaledger/catalog';
import type { Bodies } from '@metaledger/event-log';
import { type Definition, itemRef } from '@metaledger/model';

/** The events and bodies that put a node's code definitions on record, less the ones that the log has. */
export function recordOfCode(
  code: Code,
  isRecorded: (hash: string) => boolean,
): { events: CatalogEvent[]; bodies: string[] } {
  const lacking = code.items.filter(({ definition }) => !isRecorded(definition.hash));
  return {
    events: [
      { event: 'CodeDeployed', hash: code.fingerprint },
      ...lacking.map(({ ref: { type, name }, definition }): CatalogEvent => ({
        event: 'CodeItemRecorded',
        type,
        name,
        hash: definition.hash,
      })),
    ],
    bodies: [code.inventory, ...lacking.map(({ definition }) => definition.text)],
  };
}

export type CodeEntry = CodeInventory['items'][number];

/** An inventory is never erased. */
export const inventoryIn = (bodies: Bodies, fingerprint: string): CodeInventory =>
  JSON.parse(bodies.text(fingerprint) ?? '') as CodeInventory;

/** `definitions` are those of the inventory's items, in the same order. */
export function codeFromRecord({ items, packages }: CodeInventory, definitions: readonly Definition[]): Code {
  const recorded = items.map(({ type, name, packageId }, at) => ({
    ref: itemRef(type, name),
    definition: definitions[at] as Definition,
    packageId,
    definedIn: 'the code of that time',
  }));
  return new Code(recorded, packages);
}
