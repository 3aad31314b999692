import {
  type CatalogEvent,
  type IdentitiesAssigned,
  identitiesAssigned,
  isItemEvent,
  type ItemEvent,
  type Space,
  spaceKey,
  type StorageAssigned,
} from '@metaledger/catalog';
import { addTo, own } from '@metaledger/json';
import { EXTENSION, firstNameOf, PART_KINDS } from '@metaledger/model';
import type { CommitEntry } from '../commit';

/** The names of one space that are not their own identities. */
type Moved = Map<string, string>;

/**
 * Reads from the headers of format 1 the identities that it had no events for. Objects and fields keep their storage keys
 * as identities. Anything else gets its own from its renames.
 */
export class Format1Identities {
  private readonly spaces = new Map<string, Moved>();
  private readonly generations = new Map<string, number>();
  private readonly inCode = new Map<string, string>();

  /** Takes every commit, in order. */
  eventsOf({ v, events }: CommitEntry['header']): IdentitiesAssigned[] {
    if (v !== 1 || !events.some(isAboutNames)) return [];
    const storages = events.filter((event) => event.event === 'StorageAssigned');
    const renamed = events.filter(isItemEvent).filter(({ type }) => type !== 'object');
    return [
      ...this.ofItems(renamed),
      ...renamed.filter(({ type }) => type !== EXTENSION).flatMap((event) => this.ofParts(event)),
      ...storages.flatMap((event) => this.ofStorage(event, storages)),
    ];
  }

  private ofItems(events: readonly ItemEvent[]): IdentitiesAssigned[] {
    const bySpace = new Map<string, ItemEvent[]>();
    for (const event of events) if (event.renamedFrom !== undefined) addTo(bySpace, spaceKey(event), event);
    return [...bySpace.values()].map((own) => {
      const { type, organizationId, name } = own[0] as ItemEvent;
      return this.renaming(
        { type, organizationId },
        name,
        own.map((event) => ({ from: event.renamedFrom ?? '', to: event.name })),
      );
    });
  }

  private ofParts({ type, name, organizationId, renamedParts = [] }: ItemEvent): IdentitiesAssigned[] {
    const of = this.movedIn({ type, organizationId }).get(name) ?? name;
    return PART_KINDS.flatMap((part) => {
      const own = renamedParts.filter((rename) => rename.part === part);
      return own.length > 0 ? this.renaming({ type, organizationId, part, of }, name, own) : [];
    });
  }

  /** A header does not show what takes a name later, so a name gets its next identity as soon as it is free. */
  private renaming(space: Space, name: string, renames: readonly { from: string; to: string }[]): IdentitiesAssigned {
    const moved = this.movedIn(space);
    const identities = new Map(renames.map(({ from, to }) => [to, moved.get(from) ?? from]));
    for (const { from } of renames.filter((rename) => !identities.has(rename.from))) {
      const generation = (this.generations.get(spaceKey(space) + from) ?? 0) + 1;
      this.generations.set(spaceKey(space) + from, generation);
      identities.set(from, `${from}$${generation}`);
    }
    for (const [key, identity] of identities) moved.set(key, identity);
    return identitiesAssigned(space, name, identities);
  }

  private ofStorage(event: StorageAssigned, all: readonly StorageAssigned[]): IdentitiesAssigned[] {
    const { type, name, organizationId, storage } = event;
    const { table, columns = {}, heir, formerColumns } = storage;
    const fields = { type, organizationId, part: 'field', of: table } as const;
    const keys = [...this.movedIn(fields).keys(), ...Object.keys(columns)].map(
      (field) => [field, own(columns, field) ?? field] as const,
    );
    const ofFields = this.keying(fields, name, keys, (field) => own(formerColumns, field));
    if (type === EXTENSION) return ofFields;

    const passedOn = all.find((other) => other.type === type && other.name === heir)?.storage.table;
    if (passedOn !== undefined) this.inCode.set(name, passedOn);
    const inCode = heir === undefined ? undefined : this.inCode.get(name);
    return [...this.keying({ type, organizationId }, name, [[name, table]], () => inCode), ...ofFields];
  }

  private keying(
    space: Space,
    name: string,
    keys: readonly (readonly [string, string])[],
    inCode: (name: string) => string | undefined,
  ): IdentitiesAssigned[] {
    const moved = this.movedIn(space);
    const news = keys.filter(([named, key]) => (moved.get(named) ?? named) !== key);
    const reserved = news.filter(([named, key]) => key !== named && firstNameOf(key) === named);
    for (const [named, key] of news) moved.set(named, key);
    const reservations = Object.fromEntries(reserved.map(([named]) => [named, { inCode: inCode(named) }]));
    return news.length > 0 ? [{ ...identitiesAssigned(space, name, news), reservations }] : [];
  }

  private movedIn(space: Space): Moved {
    const moved = this.spaces.get(spaceKey(space)) ?? new Map<string, string>();
    this.spaces.set(spaceKey(space), moved);
    return moved;
  }
}

const isAboutNames = (event: CatalogEvent): boolean =>
  event.event === 'StorageAssigned' || 'renamedFrom' in event || 'renamedParts' in event;
