import {
  type Definition,
  EXTENSION,
  hasPart,
  type ItemRef,
  itemRef,
  type PartKind,
  partsIn,
  sharedRef,
} from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import { isShadowedObject, ownItem } from '../state/own-items';
import { deployedAt } from './deployments';
import { Names, type Space } from './names';

/** The item whose parts share their names. An organization's fields of the environment's object have the type of extensions. */
export type Whole = Omit<Space, 'part'> & { readonly of: string };

export const itemNames = (catalog: Catalog, { type, organizationId }: Omit<ItemRef, 'name'>): Names =>
  new Names(catalog, { type, organizationId });

export const partNames = (catalog: Catalog, whole: Whole, part: PartKind): Names =>
  new Names(catalog, { ...whole, part });

/** The identity of the item that has a name in that very scope. */
export function identityOfItem(catalog: Catalog, ref: ItemRef): string {
  const names = itemNames(catalog, ref);
  if (ref.organizationId !== undefined || !catalog.code.item(ref)) return names.of(ref.name);
  return identityInCode(catalog, names, ref.name, (name) => catalog.served({ ...ref, name }) !== undefined);
}

/** The identity of a part of the item that has a name in that very scope. For a field, the item is its object. */
export function identityOfPart(catalog: Catalog, ref: ItemRef, names: Names, name: string): string {
  const { part = 'field' } = names.space;
  if (names.isPlain || !isInCode(catalog, ref, part, name)) return names.of(name);
  return identityInCode(catalog, names, name, (other) =>
    partsIn(catalog.served(ref)?.definition.body, part).has(other),
  );
}

export function isInCode({ code }: Catalog, ref: ItemRef, part: PartKind, name: string): boolean {
  const items =
    ref.organizationId === undefined ? [code.item(ref), ...(part === 'field' ? code.extensionsOf(ref.name) : [])] : [];
  return items.some((item) => hasPart(item?.definition.body, part, name));
}

/** Code is written in the names of its deployment, so a node that still runs it is not misled by a later one. */
function identityInCode(catalog: Catalog, names: Names, name: string, isServed: (name: string) => boolean): string {
  const seq = deployedAt(catalog, catalog.code.fingerprint);
  const { inCode } = names.stepAt(name, seq)?.reservation ?? {};
  if (inCode !== undefined && !isServed(names.lastNameOf(inCode, seq))) return inCode;
  return names.at(name, seq) ?? names.of(name);
}

/** Where the parts of a body belong. With `seq`, the body is in the names of that commit. */
export function wholeOf(catalog: Catalog, ref: ItemRef, definition: Definition | undefined, seq?: number): Whole {
  const identityOf = (item: ItemRef): string =>
    (seq === undefined ? undefined : itemNames(catalog, item).at(item.name, seq)) ?? identityOfItem(catalog, item);
  const object = extendedBy(ref, definition);
  if (!object) return { type: ref.type, organizationId: ref.organizationId, of: identityOf(ref) };
  const { organizationId } = object;
  const shared = identityOf(sharedRef(object));
  if (organizationId === undefined) return { type: 'object', of: shared };
  const own = identityOf(object);
  const isOwn =
    catalog.slot({ ...object, name: itemNames(catalog, object).lastNameOf(own) }) !== undefined &&
    !catalog.served(
      itemRef('object', seq === undefined ? object.name : itemNames(catalog, sharedRef(object)).lastNameOf(shared)),
    );
  return isOwn ? { type: 'object', organizationId, of: own } : { type: EXTENSION, organizationId, of: shared };
}

/** The space of the item that a whole is. */
export const spaceOfWhole = ({ type, organizationId }: Space): Space =>
  type === EXTENSION ? { type: 'object' } : { type, organizationId };

export interface LivePart {
  readonly identity: string;
  /** The item or the stored extension in whose body it stands. */
  readonly holder: ItemRef;
  readonly isInCode: boolean;
}

/** The parts that a whole has now, by name, with those that extensions of its scope add. */
export function livePartsOf(catalog: Catalog, whole: Whole, part: PartKind): Map<string, LivePart> {
  const [space, parts] = [spaceOfWhole(whole), new Map<string, LivePart>()];
  const name = new Names(catalog, space).nameOf(whole.of);
  if (name === undefined) return parts;
  const [ref, names] = [itemRef(space.type, name, whole.organizationId), partNames(catalog, whole, part)];
  const extensions =
    part === 'field' && (whole.type === EXTENSION || !isShadowedObject(catalog, ref)) ? catalog.extensionsOf(ref) : [];
  const holders = [
    ...(whole.type === EXTENSION ? [] : [{ ref, body: ownItem(catalog, ref)?.body }]),
    ...extensions.filter((extension) => extension.ref.organizationId === whole.organizationId),
  ];
  for (const { ref: holder, body } of holders.toReversed())
    for (const key of partsIn(body, part).keys())
      parts.set(key, {
        identity: identityOfPart(catalog, ref, names, key),
        holder,
        isInCode: isInCode(catalog, ref, part, key),
      });
  return parts;
}
