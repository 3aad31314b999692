import { addTo, nameAt } from '@metaledger/json';
import { followPath, itemRef, type Need, objectNamed, type PartKind, partsIn, type Reference } from '@metaledger/model';
import type { Viewpoint } from '../findings/viewpoint';
import type { NewNames } from '../identity/renames';

/** One name in one text of a body, and what it is to become. A name that resolves and stays has itself as `to`. */
export interface Mention {
  readonly reference: Reference;
  readonly start: number;
  readonly from: string;
  readonly to: string;
  /** All of the text, unless the reference says where in it the name stands. */
  readonly text?: string;
}

/** The names in a reference: the item's, or each field of a path. They are resolved as they are before the renames. */
export function mentionsIn(view: Viewpoint, renames: NewNames, reference: Reference): Mention[] {
  const { need, ranges } = reference;
  if (reference.check || need?.kind === 'option') return [];
  if (!need) return mentionsOfItem(view, renames, reference);
  let offset = 0;
  return stepsOf(view, renames, reference, need).flatMap(({ from, to }, at) => {
    const start = ranges?.[at]?.start ?? offset;
    offset += from.length + 1;
    return to === undefined ? [] : [{ reference, start, from, to, text: ranges ? undefined : need.name }];
  });
}

function mentionsOfItem(view: Viewpoint, renames: NewNames, reference: Reference): Mention[] {
  const { target, ranges } = reference;
  const from = target.name;
  const to =
    renames.nameOf({ ...target, organizationId: view.organizationId }) ?? (view.resolve(target.type, from) && from);
  if (to === undefined) return [];
  const mention = { reference, start: ranges?.[0]?.start ?? 0, from, to, text: ranges ? undefined : from };
  const [object = '', key] = from.split('.');
  if (target.type !== 'view' || key === undefined || !to.includes('.')) return [mention];

  // Beside its object, a view may be named by its key alone.
  const prefix = `${renames.nameOf(itemRef('object', object, view.organizationId)) ?? object}.`;
  const rest = to.startsWith(prefix) ? to.slice(prefix.length) : to;
  return [mention, { reference, start: 0, from: key, to: rest.includes('.') ? to : rest, text: key }];
}

/** Each name of a need. `to` is absent for one that does not resolve. */
function stepsOf(
  view: Viewpoint,
  renames: NewNames,
  { target }: Reference,
  need: Need,
): { from: string; to?: string }[] {
  const body = view.bodyOf(target.type, target.name);
  const ref = { ...target, organizationId: view.organizationId };
  for (const kind of MEMBERS[need.kind] ?? []) {
    const to = renames.find(ref, kind, need.name) ?? (partsIn(body, kind).has(need.name) ? need.name : undefined);
    if (to !== undefined) return [{ from: need.name, to }];
  }
  if (need.kind !== 'filterable' && MEMBERS[need.kind]) return [];

  const object = target.type === 'dataset' ? nameAt(body, 'object') : target.name;
  return followPath(view.bodyOf, objectNamed(view.bodyOf, object), need.name.split('.')).map((hop) => ({
    from: hop.name,
    to:
      renames.find(itemRef('object', hop.object.name, view.organizationId), 'field', hop.name) ??
      (hop.field && hop.name),
  }));
}

const MEMBERS: Partial<Record<Need['kind'], readonly PartKind[]>> = {
  dimension: ['dimension'],
  measure: ['measure'],
  member: ['dimension', 'measure'],
  filterable: ['dimension'],
};

/**
 * A text with its new names. One text may stand for several things, as a hook's condition does for each of its
 * objects. If they would not all have the same name, it stays. A guess has no say beside a reference that is certain.
 */
export function respelt(text: string, mentions: readonly Mention[]): string {
  const byStart = new Map<number, Mention[]>();
  for (const mention of mentions)
    if ((mention.text ?? text) === text && text.startsWith(mention.from, mention.start))
      addTo(byStart, mention.start, mention);

  let result = text;
  for (const [start, here] of [...byStart].sort(([left], [right]) => right - left)) {
    const certain = here.filter(({ reference }) => !reference.isGuess);
    const [first, ...others] = certain.length > 0 ? certain : here;
    if (first && others.every(({ to }) => to === first.to))
      result = result.slice(0, start) + first.to + result.slice(start + first.from.length);
  }
  return result;
}
