import { nameAt, own } from '@metaledger/json';
import {
  type Definition,
  EXTENSION,
  firstNameOf,
  type Identities,
  isReservedTable,
  itemKey,
  type ItemRef,
  itemRef,
  nameKey,
  type Origin,
  OWNER,
  partsIn,
} from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import {
  identityOfItem,
  isInCode,
  itemNames,
  type LivePart,
  livePartsOf,
  partNames,
  spaceOfWhole,
  type Whole,
  wholeOf,
} from './identities';
import { type Claim, exactly, match } from './match';
import { Names } from './names';

/** A body that a command or a deployment brings. */
export interface Arrival {
  readonly ref: ItemRef;
  readonly definition?: Definition;
  /** What its export says of it. */
  readonly identities?: Identities;
  /** For a body from the past, the commit in whose names it is written. */
  readonly seq?: number;
}

/** Which thing an item, or one of its parts, is. */
export interface Matched {
  readonly ref: ItemRef;
  readonly names: Names;
  readonly name: string;
  readonly identity: string;
  /** Where that thing is now, if it exists. */
  readonly found?: Existing;
  /** What has this name now, if anything. */
  readonly holder?: Existing;
}

interface Existing extends LivePart {
  readonly name: string;
}

interface Group {
  readonly names: Names;
  readonly claims: Map<string, Claim & { ref: ItemRef }>;
}

/** Matches some bodies and their parts with what the catalog has. Code moves only code, and a command only what is stored. */
export function matchItems(catalog: Catalog, arrivals: readonly Arrival[], origin: Origin): Matched[] {
  const bodies = arrivals.filter(({ definition }) => definition);
  const mayMove = ({ isInCode }: Existing): boolean => isInCode === (origin === 'code');
  const items = itemGroups(catalog, bodies, origin).flatMap((group) =>
    matchGroup(group, (name) => existingItem(catalog, group.names, name), mayMove),
  );

  const identities = new Map(items.map(({ ref, identity }) => [itemKey(ref), identity]));
  // A part is not taken out of an item that the command leaves alone.
  const rewritten = new Set(items.flatMap(({ found }) => (found ? itemKey(found.holder) : [])));
  const parts = partGroups(catalog, bodies, identities, origin).flatMap((group) => {
    const { part = 'field', of = '', ...scope } = group.names.space;
    const live = livePartsOf(catalog, { ...scope, of }, part);
    const existing = (name: string): Existing | undefined => {
      const found = live.get(name);
      return found && { ...found, name };
    };
    return matchGroup(
      group,
      existing,
      (one) => mayMove(one) && (origin === 'code' || rewritten.has(itemKey(one.holder))),
    );
  });
  return [...items, ...parts];
}

function matchGroup(
  { names, claims }: Group,
  existing: (name: string) => Existing | undefined,
  mayMove: (thing: Existing) => boolean,
): Matched[] {
  const given = match([...claims.values()], {
    names,
    identityOf: (name) => existing(name)?.identity,
    mayMove: (name) => mayMove(existing(name) as Existing),
  });
  return [...claims.values()].map(({ ref, name }) => {
    const identity = given.get(name) ?? name;
    const [holder, found] = [existing(name), existing(names.lastNameOf(identity))];
    return { ref, names, name, identity, holder, found: [holder, found].find((one) => one?.identity === identity) };
  });
}

function existingItem(catalog: Catalog, { space }: Names, name: string): Existing | undefined {
  const holder = itemRef(space.type, name, space.organizationId);
  const isInCode = holder.organizationId === undefined && catalog.code.item(holder) !== undefined;
  if (!isInCode && !catalog.slot(holder)?.active) return undefined;
  return { name, holder, isInCode, identity: identityOfItem(catalog, holder) };
}

function itemGroups(catalog: Catalog, bodies: readonly Arrival[], origin: Origin): Group[] {
  const groups = new Map<string, Group>();
  for (const arrival of bodies) {
    const { ref, definition, identities } = arrival;
    const names = itemNames(catalog, ref);
    const isLive = origin === 'code' && existingItem(catalog, names, ref.name)?.isInCode === true;
    const renamedFrom = nameAt(definition?.body, 'renamedFrom');
    const identity = claimed(arrival, names, ref.name, identities?.identity, origin === 'code' && !isLive);
    const isNew = renamedFrom !== undefined && !catalog.slot({ ...ref, name: renamedFrom }) && !catalog.slot(ref);
    const isUsable = (first = ''): boolean => ref.type !== 'object' || !isReservedTable(first);
    addClaim(groups, names, {
      ref,
      name: ref.name,
      identity: isUsable(identity) ? identity : undefined,
      renamedFrom: isUsable(renamedFrom) ? renamedFrom : undefined,
      isNew,
    });
  }
  return [...groups.values()];
}

function partGroups(
  catalog: Catalog,
  bodies: readonly Arrival[],
  identities: ReadonlyMap<string, string>,
  origin: Origin,
): Group[] {
  const groups = new Map<string, Group>();
  for (const arrival of bodies) {
    const { ref, definition } = arrival;
    for (const part of definition?.type.parts ?? []) {
      const whole = wholeAfter(catalog, arrival, identities);
      const names = partNames(catalog, whole, part);
      if (names.isPlain && !arrival.identities?.[part] && !mayDeclareRenames(definition)) continue;
      const items = new Names(catalog, spaceOfWhole(whole));
      const earlier = itemRef(items.space.type, items.lastNameOf(whole.of), items.space.organizationId);
      const isNew = items.nameOf(whole.of) === undefined || (!catalog.slot(earlier) && !catalog.code.item(earlier));
      // Every row has these two, whatever its object declares.
      const isFixed = (name = ''): boolean =>
        part === 'field' && (firstNameOf(name) === OWNER || (firstNameOf(name) === 'id' && !definition?.body.external));

      for (const [name, body] of partsIn(definition?.body, part)) {
        const isGone = origin === 'code' && !isInCode(catalog, earlier, part, name);
        const identity = claimed(arrival, names, name, own(arrival.identities?.[part], name), isGone);
        const isFree = !isFixed(name) && !isFixed(identity);
        const renamedFrom = nameAt(body, 'renamedFrom');
        addClaim(groups, names, {
          ref,
          name,
          identity: isFree ? identity : undefined,
          renamedFrom,
          isNew: isNew && !isFixed(name) && !isFixed(renamedFrom),
        });
      }
    }
  }
  return [...groups.values()];
}

/** The same bodies may bring the object that an extension adds to. */
function wholeAfter(
  catalog: Catalog,
  { ref, definition, seq }: Arrival,
  identities: ReadonlyMap<string, string>,
): Whole {
  const item = extendedBy(ref, definition) ?? ref;
  const [{ type, organizationId }, own, shared] = [item, identities.get(itemKey(item)), identities.get(nameKey(item))];
  if (own !== undefined) return { type, organizationId, of: own };
  return shared === undefined
    ? wholeOf(catalog, ref, definition, seq)
    : { type: EXTENSION, organizationId, of: shared };
}

/** An export lists only the identities that differ from their names. Code that returns to a name means what last had it. */
function claimed(
  { identities, seq }: Arrival,
  names: Names,
  name: string,
  listed: string | undefined,
  returns: boolean,
): string | undefined {
  if (seq === undefined) return listed ?? (identities || returns ? name : undefined);
  const then = names.at(name, seq);
  return then === undefined ? undefined : exactly(then);
}

/** An extension in code may repeat a field of its object. */
function addClaim(groups: Map<string, Group>, names: Names, claim: Claim & { ref: ItemRef }): void {
  const group = groups.get(names.key) ?? { names, claims: new Map() };
  groups.set(names.key, group);
  if (claim.renamedFrom !== undefined || !group.claims.has(claim.name)) group.claims.set(claim.name, claim);
}

export const mayDeclareRenames = (definition: Definition | undefined): boolean =>
  definition?.text.includes('"renamedFrom":') ?? false;
