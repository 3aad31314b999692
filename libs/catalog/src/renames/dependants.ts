import { compareText, didYouMean, nameAt, quote, valueAt } from '@metaledger/json';
import {
  Definition,
  describeItem,
  fieldOf,
  itemKey,
  type ItemRef,
  itemRef,
  nameKey,
  type ObjectBody,
  PARTS,
  partsIn,
  refOf,
  Refusal,
} from '@metaledger/model';
import { type Link, referencesTo } from '../findings/dependencies';
import { dependantsOf } from '../findings/impact';
import { viewpoint } from '../findings/viewpoint';
import { absent } from '../identity/present-name';
import { NewNames } from '../identity/renames';
import { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import type { Steps } from '../state/steps';
import { mentionsOf } from './rewrite';

/** An item, or one of its fields, measures or dimensions. */
export interface Used extends ItemRef {
  field?: string;
}

export interface Dependence extends Link {
  /** For one that is not direct, what it uses that in turn depends on the item. */
  through?: Used;
}

/** What depends on an item or on a part of it. With `transitive`, also what depends on that, through every step. */
export function* dependences(catalog: Catalog, target: Used, transitive: boolean): Steps<Dependence[]> {
  const keyOf = (used: Used): string => `${itemKey(used)} ${used.field ?? ''}`;
  const reached = new Map([[keyOf(target), target]]);
  const found = new Map<string, Dependence>();
  for (const used of reached.values()) {
    for (const link of used.field === undefined
      ? referencesTo(catalog, used)
      : yield* usesOfPart(catalog, used, used.field)) {
      const key = `${itemKey(link)} ${link.path} ${link.range?.start}`;
      if (!found.has(key)) found.set(key, used === target ? link : { ...link, through: used });
      const next = transitive ? brokenWith(catalog, link) : undefined;
      // An organization's own items may stand on what the environment's does.
      const seen = next && {
        ...next,
        ...(target.organizationId !== undefined && { organizationId: target.organizationId }),
      };
      if (seen && !reached.has(keyOf(seen))) reached.set(keyOf(seen), seen);
      yield;
    }
  }
  return [...found.values()];
}

/** A part is used wherever a rename of it would have to be followed. */
function* usesOfPart(catalog: Catalog, used: ItemRef, name: string): Steps<Link[]> {
  const definition = catalog.served(used)?.definition;
  const target = extendedBy(used, definition) ?? refOf(used);
  const renames = new NewNames((ref, part, from) =>
    part && from === name && nameKey(ref) === nameKey(target) ? { ...ref, part, from, to: '' } : undefined,
  );
  const holders = new Map([target, ...dependantsOf(catalog, target)].map((holder) => [itemKey(holder), holder]));
  const links = derivedFrom(target, definition, name);
  for (const [, holder] of [...holders].sort(([left], [right]) => compareText(left, right))) {
    const organizationId = target.organizationId ?? holder.organizationId;
    const served = catalog.served(itemRef(holder.type, holder.name, organizationId));
    if (!served) continue;
    for (const { reference, to, start, from } of mentionsOf(
      viewpoint(catalog, organizationId),
      renames,
      served.definition,
    ))
      if (to === '')
        links.push({
          ...served.ref,
          path: reference.path,
          ...(reference.ranges && { range: { start, end: start + from.length } }),
        });
    yield;
  }
  return links;
}

/** A derived measure names its inputs with no reference, since they are in its own body. */
const derivedFrom = (ref: ItemRef, definition: Definition | undefined, name: string): Link[] =>
  [...partsIn(definition?.type.parts?.includes('measure') ? definition.body : undefined, 'measure').values()].flatMap(
    (measure, at) =>
      [valueAt(measure, 'derived.of')].flat().includes(name) ? { ...ref, path: `measures.${at}.derived.of` } : [],
  );

/** What stops working with a link: the part that it stands in, or else its item. An object outlives all but its fields. */
function brokenWith(catalog: Catalog, link: Link): Used | undefined {
  const definition = catalog.served(link)?.definition;
  const [key, place = ''] = link.path.split('.');
  const kind = definition?.type.parts?.find((part) => PARTS[part].key === key);
  if (!definition || !kind) return definition?.type.isSchema ? undefined : refOf(link);
  const parts = definition.body[key ?? ''];
  const field = Array.isArray(parts) ? nameAt(parts[Number(place)], 'name') : place;
  return { ...(extendedBy(link, definition) ?? refOf(link)), field };
}

/** Where a field, a measure or a dimension stands in its item. A name that is none of them must not seem unused. */
export function placesOfPart(catalog: Catalog, ref: ItemRef, name: string): string[] {
  const { body, type } = catalog.served(ref)?.definition ?? {};
  if (!body || !type) throw absent(catalog, ref, `No ${describeItem(ref)} is served.`);
  const places = (type.parts ?? []).flatMap((kind) => {
    const { key } = PARTS[kind];
    const names = [...partsIn(body, kind).keys()];
    return names.includes(name) ? `${key}.${Array.isArray(body[key]) ? names.indexOf(name) : name}.` : [];
  });
  if (places.length > 0 || (type.isExtensible && fieldOf({ fields: {} } as ObjectBody, name))) return places;
  const meant = didYouMean(
    name,
    (type.parts ?? []).flatMap((kind) => [...partsIn(body, kind).keys()]),
  );
  throw new Refusal(
    'INVALID_REQUEST',
    `The ${describeItem(ref)} has no field, measure or dimension ${quote(name)}.${meant}`,
  );
}
