import { quote } from '@metaledger/json';
import { type ItemRef, loss, type RawFinding, refOf, type Refusal, refusalFor } from '@metaledger/model';
import { viewpoint } from '../findings/viewpoint';
import { describeRenamed, type Rename, Renames } from '../identity/renames';
import { isRenamed, mentionsOf } from '../renames/rewrite';
import type { Catalog } from '../state/catalog';
import type { Lost } from './earlier-names';
import { holdersOfNewName } from './new-name-taken';

/** What gives way to some renames, each as a rename to no name at all. */
export function replacedBy(catalog: Catalog, renames: Renames): Renames {
  const replacing = renames.all.filter((rename) => holdersOfNewName(catalog, renames, rename).length > 0);
  return new Renames(
    replacing.map((rename) => ({ ...rename, name: rename.part ? rename.name : rename.to, from: rename.to, to: '' })),
  );
}

/** What gives way is removed. For an object or a field, that is a destructive change. */
export function nameReplaced(replaced: Rename): RawFinding {
  const [item, { part, from }] = [refOf(replaced), replaced];
  const message = `The ${describeRenamed(replaced)} would be removed, and another would take its name.`;
  if (item.type === 'object')
    return { ...(part ? loss('field_removed', `fields.${from}`, message) : loss('object_removed', '', message)), item };
  return { rule: 'name-replaced', severity: 'warning', item, path: '', message, hint: 'To keep it, rename it first.' };
}

/** Whatever uses a name that gives way would come to mean something else, with no finding to show it. */
export function replacedInUse(catalog: Catalog, replaced: Renames, users: readonly ItemRef[]): Refusal | undefined {
  const findings = users.flatMap((item) => {
    const definition = catalog.served(item)?.base;
    return (definition ? mentionsOf(viewpoint(catalog, item.organizationId), replaced, definition) : [])
      .filter((mention) => isRenamed(mention) && !mention.reference.isGuess)
      .map(({ reference: { path }, from }) => ({
        rule: 'name-replaced',
        item,
        path,
        message: `It uses ${quote(from)}, which would be removed so that another can have that name back.`,
        hint: `Rename the present ${quote(from)} first.`,
      }));
  });
  return findings.length > 0 ? refusalFor('ITEM_IN_USE', findings) : undefined;
}

/** A body from the past cannot be given today's names if something that it uses is gone, and another has that name. */
export function nameLost(item: ItemRef, lost: readonly Lost[]): Refusal | undefined {
  const findings = lost.map(({ path, name }) => ({
    rule: 'name-replaced',
    item,
    path,
    message: `It was written when ${quote(name)} meant something that has been removed since. Another has that name now.`,
    hint: 'Save it in the present names.',
  }));
  return findings.length > 0 ? refusalFor('METADATA_CONFLICT', findings) : undefined;
}
