import { own } from '@metaledger/json';
import { type Definition, type ItemRef, type PartRename, withPartsRenamed } from '@metaledger/model';
import type { Viewpoint } from '../findings/viewpoint';
import type { NewNames } from '../identity/renames';
import { DEFAULTS } from './defaults';
import { withPins } from './pins';
import { mentionsOf, withMentionsRenamed } from './rewrite';

/** One body after some renames: its own name, those of its parts, and those that it refers to. */
export function inNewNames(
  view: Viewpoint,
  renames: NewNames,
  ref: ItemRef,
  original: Definition,
  pinnedBefore?: readonly string[],
): { definition: Definition; parts: PartRename[]; pinned?: readonly string[] } {
  const name = renames.nameOf(ref) ?? ref.name;
  const [mentions, parts] = [mentionsOf(view, renames, original), renames.partsOf(ref, original)];
  if (name === ref.name && mentions.length === 0 && parts.length === 0) return { definition: original, parts };

  const after = { ...withPartsRenamed(withMentionsRenamed(original.body, mentions), parts), name };
  const defaults = original.wellFormed ? own(DEFAULTS, ref.type) : undefined;
  const { body: unpinned = after, pins = [] } =
    defaults?.({ original, before: original.body, after, view, renames }) ?? {};
  const { body, pinned } = withPins(unpinned, pins, pinnedBefore);
  return { definition: original.withBody(body), parts, pinned };
}
