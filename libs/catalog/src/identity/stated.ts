import { type Definition, firstNameOf, type Identities, type ItemRef, partsIn } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import { identityOfItem, identityOfPart, itemNames, partNames, wholeOf } from './identities';
import { exactly } from './match';
import type { Names } from './names';

/** What an export says of an item, so that another server can tell its renames. A name that says it all is left out. */
export function statedIdentities(catalog: Catalog, ref: ItemRef, definition: Definition): Identities {
  const stated = (names: Names, identity: string): string =>
    names.bearersOf(firstNameOf(identity)).length > 1 ? exactly(identity) : identity;
  const identity = stated(itemNames(catalog, ref), identityOfItem(catalog, ref));
  let identities: Identities = identity === ref.name ? {} : { identity };

  for (const part of definition.type.parts ?? []) {
    const names = partNames(catalog, wholeOf(catalog, ref, definition), part);
    const whole = extendedBy(ref, definition) ?? ref;
    const differing = (names.isPlain ? [] : [...partsIn(definition.body, part).keys()])
      .map((name) => [name, stated(names, identityOfPart(catalog, whole, names, name))] as const)
      .filter(([name, own]) => name !== own);
    if (differing.length > 0) identities = { ...identities, [part]: Object.fromEntries(differing) };
  }
  return identities;
}
