import { Code, Definition, itemRef } from '@metaledger/catalog';
import type { CatalogEvent, CodeInventory, TypeRegistry } from '@metaledger/catalog';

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

export const parseInventory = (text: string): CodeInventory => JSON.parse(text) as CodeInventory;

export function codeFromRecord(
  types: TypeRegistry,
  { items, packages }: CodeInventory,
  textOf: (hash: string) => string,
): Code {
  const recorded = items.map(({ type, name, hash, packageId }) => ({
    ref: itemRef(type, name),
    definition: Definition.fromLog(types.forStored(type), textOf(hash), hash, 'code'),
    packageId,
    definedIn: 'the code of that time',
  }));
  return new Code(recorded, packages);
}
