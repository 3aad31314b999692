import { columnKeyOf, keyWithin, StorageKeys } from '@metaledger/catalog';
import { type DataError, unavailable } from '@metaledger/databases';
import type { Connection } from '@metaledger/datasources';
import { own, quote } from '@metaledger/json';
import type { LiveCatalog } from '@metaledger/ledger';
import { datasourceOf, isLookup, sourceOf } from '@metaledger/model';
import { withSystemFields } from '../columns/given-values';
import { storageOf } from '../columns/table';
import type { PlacedObject } from '../tables/placements';
import { type Named, nameKeyOf, NameRegistry, type NameRow, placeKey } from './name-registry';
import type { Visit } from './visit';

/** Keeps a database from being read under names that did not write it, as after a new log or the restore of an older one. */
export class Provenance {
  private readonly checked = new WeakMap<Connection, WeakSet<PlacedObject>>();

  /** The places that are known to be this log's, with the names that their database has for them. */
  private readonly noted = new WeakMap<Connection, Map<string, string>>();

  /** While `isNotingSoon`, new names are about to be noted, so no request need wait for that. */
  constructor(
    private readonly live: LiveCatalog,
    private readonly isNotingSoon: () => boolean = () => false,
  ) {}

  /** Whether there is nothing to check or to note before an object is used. */
  isSettled(connection: Connection, placed: PlacedObject): boolean {
    const noted = this.noted.get(connection);
    return placesOf(placed).every((place) => {
      const name = noted?.get(placeKey(place));
      return name === place.name || (name !== undefined && this.isNotingSoon());
    });
  }

  /** What is noted of a table or a column that is first used at a commit: that commit, and the keys that it is used under. */
  stampOf(datasource: string, seq?: number): string {
    const { assignedAt } = new StorageKeys(this.live.catalog, datasource);
    return this.live.index.stampOf(seq) + (assignedAt === undefined ? '' : `:${assignedAt}`);
  }

  /** The rows that were made at commits which this log does not have, or under other keys than the datasource has. */
  async foreignAmong(datasource: string, rows: readonly NameRow[]): Promise<Set<NameRow>> {
    const isForeign = ({ born }: NameRow): boolean => born !== this.stampOf(datasource, Number(born.split(':')[1]));
    // Another node may be ahead of this one.
    if (rows.some(({ born }) => Number(born.split(':')[1]) > this.live.seq)) await this.live.sync();
    return new Set(rows.filter(isForeign));
  }

  /** Refuses objects whose tables or columns hold what another log has written. */
  async check({ db, connection, datasource }: Visit, all: readonly PlacedObject[]): Promise<void> {
    const checked = this.checked.get(connection) ?? new WeakSet();
    this.checked.set(connection, checked);
    const objects = all.filter((placed) => !checked.has(placed) && !this.isSettled(connection, placed));
    const registry = new NameRegistry(db, connection);
    if (objects.length > 0 && (await registry.exists())) {
      const rows = await registry.about(objects.flatMap((placed) => [...placesOf(placed), ...targetsOf(placed)]));
      const foreign = await this.foreignAmong(datasource.name, rows);
      const stranger = foreign.size > 0 ? objects.find(this.strangersAmong(rows, foreign)) : undefined;
      if (stranger) throw writtenByAnother(stranger.object.name, datasource.name);
    }
    for (const placed of all) checked.add(placed);
  }

  /** Notes the names of an object that has passed the check. With `ifKnown`, only if its table has been used. */
  async note(connection: Connection, placed: PlacedObject, { mayAlter = false, ifKnown = false }): Promise<void> {
    const places = placesOf(placed);
    if (places.length === 0) return;
    const rows = await connection.run(async (db) => {
      const registry = new NameRegistry(db, connection);
      return (await registry.exists()) ? registry.about(places) : undefined;
    });
    const known = new Set(rows?.map(placeKey));
    if (ifKnown ? !places.some((place) => known.has(placeKey(place))) : !rows && !mayAlter) return;

    if (!rows) await connection.transaction('schema', (db) => new NameRegistry(db, connection).create());
    const news = await this.newsOf(datasourceOf(placed.object), places, rows ?? []);
    if (news.length > 0) await connection.transaction(undefined, (db) => new NameRegistry(db, connection).put(news));
    const noted = this.noted.get(connection) ?? new Map<string, string>();
    for (const place of [...news, ...places]) noted.set(placeKey(place), place.name);
    this.noted.set(connection, noted);
  }

  /** A new log can go only by names, so it may read what has the same ones. What this log has lost is never taken for its own. */
  private strangersAmong(rows: readonly NameRow[], foreign: ReadonlySet<NameRow>): (placed: PlacedObject) => boolean {
    const byPlace = new Map(rows.map((row) => [placeKey(row), row]));
    const foreignNames = new Set([...foreign].map(nameKeyOf));
    const [origin] = this.live.index.stampOf().split(':');
    const isStranger = (place: Named): boolean => {
      const row = byPlace.get(placeKey(place));
      if (!row) return foreignNames.has(nameKeyOf(place));
      return foreign.has(row) && (row.name !== place.name || row.born.split(':')[0] === origin);
    };
    const isForeign = (place: Named): boolean => foreign.has(byPlace.get(placeKey(place)) as NameRow);
    return (placed) =>
      placesOf(placed).some(isStranger) || (placesOf(placed).some(isForeign) && targetsOf(placed).some(isStranger));
  }

  private async newsOf(datasource: string, places: readonly Named[], rows: readonly NameRow[]): Promise<NameRow[]> {
    const [byPlace, foreign] = [
      new Map(rows.map((row) => [placeKey(row), row])),
      await this.foreignAmong(datasource, rows),
    ];
    const [keys, names] = [new Set(places.map(placeKey)), new Set(places.map(nameKeyOf))];
    const replaced = rows.filter((row) => !foreign.has(row) && !keys.has(placeKey(row)) && names.has(nameKeyOf(row)));
    const changed = places.flatMap((place) => {
      const row = byPlace.get(placeKey(place));
      const own = row && !foreign.has(row) ? row : undefined;
      return own?.name === place.name ? [] : { ...place, born: own?.born ?? this.stampOf(datasource) };
    });
    return [...replaced.map((row) => ({ ...row, name: '' })), ...changed];
  }
}

export const writtenByAnother = (table: string, datasource: string): DataError =>
  unavailable(
    `The records of ${quote(table)} were written under another log, or under commits that this log has lost. ` +
      `Run \`metaledger adopt ${datasource}\` to serve them under the names that they had, or add --empty to start without them.`,
  );

/** An object's table and columns. For one organization's view of a table, they are only that organization's fields. */
function placesOf({ object, placement, owner = '', part }: PlacedObject): Named[] {
  const stored = Object.entries(withSystemFields(object)).filter(([, field]) => storageOf(field));
  const column = (name: string, organization: string): Named => ({
    object: placement.table,
    organization,
    field: columnKeyOf(placement, name),
    name,
  });
  if (!part)
    return [
      { object: placement.table, organization: owner, field: '', name: object.name },
      ...stored.map(([name]) => column(name, owner)),
    ];
  return stored.flatMap(([name]) => {
    const organization =
      part.tenancy === 'divided' && !Object.hasOwn(part.whole.body.fields as object, name)
        ? sourceOf(object, name)?.organizationId
        : undefined;
    return organization === undefined ? [] : column(name, organization);
  });
}

/** A lookup's values are kept under the key of its target, so that must mean the same table too. */
function targetsOf({ object, placement, owner, part }: PlacedObject): Named[] {
  const organizationId = owner ?? part?.rowsOf ?? '';
  return Object.values(object.fields)
    .filter(isLookup)
    .map(({ reference: name }) => {
      const table = own(placement.targets, name) ?? name;
      return {
        object: table,
        organization: table.endsWith(keyWithin(organizationId, '')) ? organizationId : '',
        field: '',
        name,
      };
    });
}
