import { itemRef } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import type { Fact } from '../state/event-kind';
import type { Stamp } from '../state/slot';
import { Table } from '../state/table';
import { identityOfItem } from './identities';
import { type Space, spaceKey } from './names';

/** From now on these identities have their tables or columns under these keys, in the datasource with that identity. */
export interface KeysAssigned extends Space {
  event: 'KeysAssigned';
  datasource: string;
  keys: Readonly<Record<string, string>>;
}

const KEYS = new Table<string>('storage keys');
const HOLDERS = new Table<string>('holders of storage keys');
const ASSIGNED_AT = new Table<number>('assignments of storage keys');

/** A table or a column is known by the identity of what it holds, unless its datasource has adopted a database that had it first. */
export class StorageKeys {
  readonly datasource: string;

  constructor(
    private readonly catalog: Catalog,
    name: string,
  ) {
    this.datasource = identityOfItem(catalog, itemRef('datasource', name));
  }

  /** The commit since which it has these keys, if any is not an identity. */
  get assignedAt(): number | undefined {
    return this.catalog.get(ASSIGNED_AT, this.datasource);
  }

  of(space: Space, identity: string): string {
    return this.catalog.get(KEYS, prefixOf(this.datasource, space) + identity) ?? identity;
  }

  holderOf(space: Space, key: string): string | undefined {
    const holders = [key, this.catalog.get(HOLDERS, prefixOf(this.datasource, space) + key) ?? key];
    return holders.find((identity) => this.of(space, identity) === key);
  }

  wasAssigned(space: Space, key: string): boolean {
    return this.catalog.get(HOLDERS, prefixOf(this.datasource, space) + key) !== undefined;
  }
}

const prefixOf = (datasource: string, space: Space): string => `${datasource} ${spaceKey(space)}`;

export function evolveKeys(catalog: CatalogState, { event }: Fact<KeysAssigned>, { seq }: Pick<Stamp, 'seq'>): void {
  const prefix = prefixOf(event.datasource, event);
  for (const [identity, key] of Object.entries(event.keys)) {
    catalog.set(KEYS, prefix + identity, key);
    catalog.set(HOLDERS, prefix + key, identity);
  }
  catalog.set(ASSIGNED_AT, event.datasource, seq);
}
