import { hasPart, type ItemRef, LIMITS } from '@metaledger/model';
import { rehearse } from '../edits/facts';
import type { Proposal } from '../edits/proposal';
import { itemNames, partNames, wholeOf } from '../identity/identities';
import type { Rename } from '../identity/renames';
import { namesTaken } from '../organizations/name-in-organizations';
import { follow } from '../renames/follow';
import { TakenByOrganizations } from '../renames/new-name-taken';
import { combine } from '../renames/with-renames';
import type { Catalog } from '../state/catalog';
import type { AnyEvent } from '../state/event-kind';
import { extendedBy } from '../state/extensions';
import type { Steps } from '../state/steps';

/** Renames the organizations' objects and fields whose names a proposal gives to the environment, in the same commit. */
export function* makingWay<Own extends Proposal<AnyEvent>>(
  catalog: Catalog,
  proposal: Own,
): Steps<{ proposal: Own; moved: Rename[] }> {
  const { edits = [], renamed: earlier, conflict } = proposal;
  if (conflict && !(conflict instanceof TakenByOrganizations)) return { proposal, moved: [] };
  const after = yield* rehearse(catalog, edits);
  const chosen = new Set<string>();
  const moved = namesTaken(catalog, earlier?.after ?? catalog, after, edits).map((taken) => ({
    ...taken,
    to: freeName(after, taken, chosen),
  }));
  if (moved.length === 0) return { proposal, moved };

  // The command has judged its own renames, and what gives way to them.
  const mayReplace = (holder: ItemRef, rename: Rename): boolean => holder.organizationId === rename.organizationId;
  const followed = yield* follow(catalog, [...(earlier?.asked ?? []), ...moved], mayReplace);
  const renamed = { ...followed, replaced: earlier?.replaced ?? followed.replaced };
  const following = new Set(earlier?.edits);
  const own = edits.filter((edit) => !following.has(edit));
  return { proposal: { ...proposal, edits: combine(renamed.edits, own), renamed, conflict: renamed.refusal }, moved };
}

/** `our_price`, or else `our_price_2`. It is none that a rename has given before, nor one of those `chosen`. */
function freeName(catalog: Catalog, taken: Rename, chosen: Set<string>): string {
  const definition = catalog.slot(taken)?.active;
  const object = extendedBy(taken, definition);
  const names = object ? partNames(catalog, wholeOf(catalog, taken, definition), 'field') : itemNames(catalog, taken);
  const isUsed = (name: string): boolean =>
    chosen.has(names.key + name) ||
    names.stepAt(name)?.identity !== undefined ||
    (object
      ? hasPart(catalog.served(object)?.definition.body, 'field', name) || hasPart(definition?.body, 'field', name)
      : (catalog.slot({ ...taken, name }) ?? catalog.served({ ...taken, name })) !== undefined);
  const stem = `our_${taken.from}`.slice(0, LIMITS.nameLength - 5);
  let name = stem;
  for (let count = 2; isUsed(name); count++) name = `${stem}_${count}`;
  chosen.add(names.key + name);
  return name;
}
