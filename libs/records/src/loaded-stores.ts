import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { type Catalog, type CatalogEvent, Names, spaceOfWhole } from '@metaledger/catalog';
import { Connections } from '@metaledger/datasources';
import { LiveCatalog } from '@metaledger/ledger';
import { itemKey, type ItemRef, itemRef } from '@metaledger/model';
import { Clock } from '@metaledger/platform';
import { Sealer } from '@metaledger/secrets';
import type { RecordStores } from './record-store';

const CLOSE_WAIT_MS = 2000;
/** A run of renames is noted once. */
const NOTE_AFTER_MS = 200;

/** Loads the record stores on first need, since the query builder is slow to load and many nodes never serve a record. */
@Injectable()
export class LoadedStores {
  private loaded?: Promise<RecordStores>;
  private readonly renamed = new Map<string, ItemRef>();
  private timer?: NodeJS.Timeout;
  private noting = Promise.resolve();

  constructor(
    private readonly live: LiveCatalog,
    private readonly connections: Connections,
    private readonly sealer: Sealer,
    private readonly clock: Clock,
  ) {
    live.entries.subscribe(({ header }) => {
      for (const ref of objectsRenamedBy(live.catalog, header.events)) this.renamed.set(itemKey(ref), ref);
      if (this.renamed.size > 0) this.timer ??= setTimeout(() => this.startNoting(), NOTE_AFTER_MS).unref();
    });
  }

  get(): Promise<RecordStores> {
    return (this.loaded ??= import('./record-store.js').then(
      (loaded) =>
        new loaded.RecordStores(this.live, this.connections, this.sealer, this.clock, () => this.timer !== undefined),
    ));
  }

  async close(): Promise<void> {
    this.startNoting();
    await Promise.race([this.noting, sleep(CLOSE_WAIT_MS, undefined, { ref: false })]);
  }

  private startNoting(): void {
    const objects = [...this.renamed.values()];
    clearTimeout(this.timer);
    this.timer = undefined;
    this.renamed.clear();
    this.noting = this.noting.then(() => this.noteNames(objects));
  }

  /** No command waits for this. A database that cannot be told now is told at the object's first use after a boot. */
  private async noteNames(objects: readonly ItemRef[]): Promise<void> {
    for (const object of objects)
      await this.get()
        .then((stores) => stores.noteNames(object))
        .catch(() => undefined);
  }
}

function objectsRenamedBy(catalog: Catalog, events: readonly CatalogEvent[]): ItemRef[] {
  return events.flatMap((event): ItemRef[] => {
    if (event.event !== 'IdentitiesAssigned') return [];
    const { part, of, name, organizationId } = event;
    const space = part ? spaceOfWhole(event) : event;
    return space.type === 'object'
      ? [itemRef('object', of === undefined ? name : new Names(catalog, space).lastNameOf(of), organizationId)]
      : [];
  });
}
