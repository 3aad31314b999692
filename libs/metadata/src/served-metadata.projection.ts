import { LRUCache } from 'lru-cache';
import {
  annotate,
  type Catalog,
  type CatalogEvent,
  codeClaimOn,
  containersYielding,
  draftPackageOf,
  draftSlots,
  isEnabled,
  isItemEvent,
  type Served,
  winnerOf,
} from '@metaledger/catalog';
import type { Projection } from '@metaledger/ledger';
import { type Definition, EXTENSION, itemRef, type ItemRef, sharedRef } from '@metaledger/model';

export interface Readable extends Served {
  /** The view container that yields it, if it is an entry of one. */
  readonly container?: string;
  readonly draft?: true;
  /** Who saved that draft last. */
  readonly draftedBy?: string;
}

/** A body as reads give it, with the keys that a save drops again. */
export const shown = ({ definition, packageId, origin, draft }: Readable): string =>
  packageId === undefined && origin === 'runtime' && !draft
    ? definition.text
    : annotate(definition.text, {
        _packageId: packageId,
        _provenance: origin === 'code' ? origin : undefined,
        _draft: draft,
      });

const LISTS_KEPT = 16;

/**
 * The metadata that reads return: code definitions laid over stored items. Nothing of it is saved, so it is the same
 * after a restart. Each type's sorted lists are built on first need, and kept until an event touches that type.
 */
export class ServedMetadataProjection implements Projection {
  private readonly listsByType = new Map<string, LRUCache<string, Readable[]>>();

  constructor(private readonly catalog: Catalog) {}

  apply(event: CatalogEvent): void {
    if (isItemEvent(event) && event.type !== EXTENSION) this.listsByType.delete(event.type);
    else this.listsByType.clear();
  }

  /** A name may also be that of an entry in a container. */
  find(ref: ItemRef): Readable | undefined {
    const { catalog } = this;
    const [container] = containersYielding(catalog, ref);
    const winner = winnerOf<Readable>(catalog.served(ref), container && entryOf(container, ref.name));
    if (!winner || isEnabled(catalog, winner)) return winner && this.withEnabledExtensions(ref, winner);
    return winner.ref.organizationId === undefined ? undefined : this.behindDisabled(ref);
  }

  findDraft(ref: ItemRef): Readable | undefined {
    const slot = this.catalog.slot(ref);
    if (!slot?.draft) return undefined;
    const [base, packageId] = [slot.draft.definition, draftPackageOf(slot)];
    return {
      ref: slot.ref,
      base,
      definition: this.extend(ref, base),
      origin: 'runtime',
      packageId,
      draft: true,
      draftedBy: slot.draft.actor,
    };
  }

  /** What would be served if the draft were published. */
  findPreview(ref: ItemRef): Readable | undefined {
    const isTaken = ref.type === 'object' && ref.organizationId !== undefined && this.catalog.served(sharedRef(ref));
    const draft = !isTaken && codeClaimOn(this.catalog, ref) === undefined ? this.findDraft(ref) : undefined;
    return draft && isEnabled(this.catalog, draft) ? draft : this.find(ref);
  }

  /** The items of a type in order of name, with each container replaced by its entries. */
  list(type: string, organizationId?: string, preview = false): Readable[] {
    const lists = this.listsByType.get(type) ?? new LRUCache<string, Readable[]>({ max: LISTS_KEPT });
    const key = JSON.stringify([organizationId, preview]);
    const list = lists.get(key) ?? this.buildList(type, organizationId, preview);
    this.listsByType.set(type, lists.set(key, list));
    return list;
  }

  /** The environment's item, unless it is an entry of a container that the organization has a copy of. */
  private behindDisabled(ref: ItemRef): Readable | undefined {
    const shared = this.find(sharedRef(ref));
    const copy = shared?.container === undefined ? undefined : this.catalog.stored({ ...ref, name: shared.container });
    return copy?.ref.organizationId !== undefined && isEnabled(this.catalog, copy) ? undefined : shared;
  }

  private withEnabledExtensions(ref: ItemRef, item: Readable): Readable {
    return item.definition === item.base ? item : { ...item, definition: this.extend(ref, item.base) };
  }

  private extend(ref: ItemRef, base: Definition): Definition {
    return this.catalog.extend(ref, base, ({ packageId }) => isEnabled(this.catalog, { origin: 'runtime', packageId }));
  }

  private buildList(type: string, organizationId: string | undefined, preview: boolean): Readable[] {
    const read = (name: string): Readable | undefined =>
      this[preview ? 'findPreview' : 'find'](itemRef(type, name, organizationId));
    const names = this.catalog.names(type, organizationId);
    for (const { ref } of preview ? draftSlots(this.catalog) : []) if (ref.type === type) names.add(ref.name);
    const listed = new Map<string, Readable | undefined>();
    for (const name of names) {
      const item = read(name);
      if (item && !item.definition.entries) listed.set(name, item);
      for (const entry of item?.definition.entries?.keys() ?? [])
        listed.set(entry, item?.draft ? entryOf(item, entry) : read(entry));
    }
    return [...listed.keys()].sort().flatMap((name) => listed.get(name) ?? []);
  }
}

function entryOf(container: Readable, name: string): Readable | undefined {
  const entry = container.definition.entries?.get(name);
  const ref = { ...container.ref, name };
  return entry && { ...container, ref, base: entry, definition: entry, container: container.ref.name };
}
