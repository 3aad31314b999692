import { type Identities, itemKey, type ItemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { type Arrival, type Matched, matchItems, mayDeclareRenames } from './match-items';
import { lastStepOf } from './names';
import type { Rename } from './renames';

/** What it takes for some bodies to be the things that they say they are. */
export interface Identified {
  readonly renames: readonly Rename[];
  /** What gives way to another thing of the same name that no rename brings, each as a rename to no name. */
  readonly replaced: readonly Rename[];
  /** For each body, the identities that it needs beyond those which the renames carry. */
  readonly identities: ReadonlyMap<string, Identities>;
  /** The item that each body continues, where that has another name now. */
  readonly sources: ReadonlyMap<string, ItemRef>;
}

export const NOTHING_IDENTIFIED: Identified = { renames: [], replaced: [], identities: new Map(), sources: new Map() };

/** The one way in which files, drafts and past bodies come to rename things, or to bring them back. */
export function identify(catalog: Catalog, arrivals: readonly Arrival[]): Identified {
  const hasPast = lastStepOf(catalog) !== undefined;
  const saysMore = ({ definition, identities, seq }: Arrival): boolean =>
    mayDeclareRenames(definition) ||
    (hasPast ? (identities ?? seq) !== undefined : Object.keys(identities ?? {}).length > 0);
  if (!arrivals.some(saysMore)) return NOTHING_IDENTIFIED;

  const matched = matchItems(catalog, arrivals, 'runtime');
  const claimed = new Set(matched.map(({ names, identity }) => names.key + identity));
  const [renames, replaced] = [[] as Rename[], [] as Rename[]];
  const [identities, sources] = [new Map<string, Identities>(), new Map<string, ItemRef>()];
  for (const one of matched) {
    const { ref, names, name, identity, found, holder } = one;
    const { part } = names.space;
    if (found?.name === name) continue;
    const source = found ?? deletedUnderAnotherName(catalog, one);
    if (source) renames.push({ ...source.holder, ...(part && { part }), from: source.name, to: name });
    if (source && !part) sources.set(itemKey(ref), source.holder);
    if (!found && holder && !claimed.has(names.key + holder.identity))
      replaced.push({ ...holder.holder, ...(part && { part }), from: name, to: '' });
    if (source || names.at(name) === identity) continue;
    const known = identities.get(itemKey(ref));
    identities.set(
      itemKey(ref),
      part ? { ...known, [part]: { ...known?.[part], [name]: identity } } : { ...known, identity },
    );
  }
  return { renames, replaced, identities, sources };
}

/** A deleted item is renamed as it comes back, so that its history and its versions go on. */
function deletedUnderAnotherName(
  catalog: Catalog,
  { ref, names, name, identity }: Matched,
): { name: string; holder: ItemRef } | undefined {
  const last = names.space.part ? undefined : names.nameOf(identity);
  const slot = last === undefined || last === name ? undefined : catalog.slot({ ...ref, name: last });
  return slot && slot.activeVersion > 0 ? { name: slot.ref.name, holder: slot.ref } : undefined;
}
