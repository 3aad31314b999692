import { addTo } from '@metaledger/json';
import { EXTENSION, firstNameOf, OWNER } from '@metaledger/model';
import { demand, type Requester } from '../access/caller';
import type { Gives, Proposal } from '../edits/proposal';
import { Names, type Space, spaceKey } from '../identity/names';
import { evolveKeys, type KeysAssigned, StorageKeys } from '../identity/storage-keys';
import type { Catalog } from '../state/catalog';
import { forkOf } from '../state/catalog-state';
import { type Fact, UNSTAMPED } from '../state/event-kind';

/** A table or a column as its database knows it. */
export interface StoredPlace {
  /** The key of the table, without what tells one organization's from another's. */
  readonly table: string;
  /** Set for an organization's own object and its fields. With `isAdded`, it is that organization's field of the environment's object. */
  readonly organizationId?: string;
  readonly isAdded?: boolean;
  /** The key of the column. Absent for the table itself. */
  readonly column?: string;
  /** The name that it was last used under, unless another has had that since. */
  readonly name?: string;
  /** Whether this log made it. */
  readonly isOurs: boolean;
}

/** Takes over a database in which another log, or a part of this one that was lost, has made tables and columns. */
export interface AdoptDatabase {
  kind: 'adoptDatabase';
  datasource: string;
  places: readonly StoredPlace[];
  /** Leaves what those hold out of reach, in place of serving it under the names that it had. */
  startEmpty?: boolean;
}

export interface Adopted {
  /** The name of an object, or `object.field`. */
  name: string;
  organizationId?: string;
  outcome: 'adopted' | 'left';
  place: StoredPlace;
}

export function proposeAdoptDatabase(
  catalog: Catalog,
  command: AdoptDatabase,
  { caller }: Requester,
): Proposal<KeysAssigned> & Gives<Adopted[]> {
  demand(caller, 'change-datasources');
  const [fork, facts, result] = [forkOf(catalog), [] as Fact<KeysAssigned>[], [] as Adopted[]];
  const stored = new StorageKeys(fork, command.datasource);
  const tableNames = new Map(
    command.places.flatMap((place) =>
      place.column === undefined ? [[`${place.table} ${place.organizationId ?? ''}`, place.name]] : [],
    ),
  );

  // A column belongs to whichever object has its table afterwards, so the tables come first.
  for (const isColumn of [false, true]) {
    const bySpace = new Map<string, { space: Space; place: StoredPlace }[]>();
    for (const place of command.places.filter(({ column }) => (column !== undefined) === isColumn)) {
      const space = spaceOf(stored, place);
      if (space) addTo(bySpace, spaceKey(space), { space, place });
    }
    for (const group of bySpace.values()) {
      const [{ space }] = group as [(typeof group)[number]];
      const { keys, adopted } = rekeyed(
        stored,
        new Names(fork, space),
        group.map(({ place }) => place),
        command.startEmpty === true,
      );
      const event: KeysAssigned = {
        event: 'KeysAssigned',
        datasource: stored.datasource,
        ...space,
        keys: Object.fromEntries(keys),
      };
      if (keys.size > 0) facts.push({ event });
      evolveKeys(fork, { event }, UNSTAMPED);
      for (const { place } of group.filter((one) => !one.place.isOurs && one.place.name !== undefined)) {
        const table =
          tableNames.get(`${place.table} ${place.isAdded ? '' : (place.organizationId ?? '')}`) ?? place.table;
        const name = isColumn ? `${table}.${place.name ?? ''}` : table;
        result.push({
          place,
          name,
          organizationId: place.organizationId,
          outcome: adopted.has(place) ? 'adopted' : 'left',
        });
      }
    }
  }
  return { facts, result };
}

/** Nothing for a column of a table that no object can reach. */
function spaceOf(stored: StorageKeys, { table, organizationId, isAdded, column }: StoredPlace): Space | undefined {
  const tables = { type: 'object', organizationId: isAdded ? undefined : organizationId };
  if (column === undefined) return tables;
  const of = stored.holderOf(tables, table);
  return of === undefined ? undefined : { type: isAdded ? EXTENSION : 'object', organizationId, part: 'field', of };
}

/** Each foreign key goes to the thing that has its name, unless that has values of its own. Whatever had the key gets one that is unused. */
function rekeyed(
  stored: StorageKeys,
  names: Names,
  places: readonly StoredPlace[],
  startEmpty: boolean,
): { keys: Map<string, string>; adopted: Set<StoredPlace> } {
  const { space } = names;
  const keyOf = ({ table, column }: StoredPlace): string => column ?? table;
  const [ours, foreign] = [
    new Set(places.filter(({ isOurs }) => isOurs).map(keyOf)),
    places.filter(({ isOurs }) => !isOurs),
  ];
  const used = new Set(places.map(keyOf));
  const [keys, adopted] = [new Map<string, string>(), new Set<StoredPlace>()];
  const served = new Set<string | undefined>();
  // Every row has these two, so they stay with their table.
  const isFixed = (place: StoredPlace): boolean => place.column === 'id' || place.column === OWNER;

  for (const place of foreign.filter((one) => !isFixed(one))) {
    const holder = stored.holderOf(space, keyOf(place));
    if (holder !== undefined)
      keys.set(
        holder,
        unusedKey(holder, used, (key) => stored.wasAssigned(space, key)),
      );
  }
  for (const place of foreign) {
    const identity = place.name === undefined || served.has(place.name) ? undefined : names.of(place.name);
    if (identity === undefined || (!isFixed(place) && (startEmpty || ours.has(stored.of(space, identity))))) continue;
    keys.set(identity, keyOf(place));
    adopted.add(place);
    served.add(place.name);
  }
  for (const [identity, key] of keys) if (stored.of(space, identity) === key) keys.delete(identity);
  return { keys, adopted };
}

/** No generation starts with a zero, so no identity will ever have it by default. */
function unusedKey(identity: string, used: Set<string>, wasAssigned: (key: string) => boolean): string {
  for (let count = 1; ; count++) {
    const key = `${firstNameOf(identity)}$0${count}`;
    if (used.has(key) || wasAssigned(key)) continue;
    used.add(key);
    return key;
  }
}
