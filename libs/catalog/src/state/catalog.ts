import type { Definition, Origin } from '../definition';
import type { Manifest } from '../input/manifest';
import { itemKey, type ItemRef, itemRef, parseItemKey } from '../item-ref';
import { finish, type Steps } from '../steps';
import type { TypeRegistry } from '../types/registry';
import type { Code } from './code';
import { activePackageOf, draftPackageOf, type Slot } from './slot';
import { TopicIndex } from './topic-index';
import { entryTopics, referenceTopics, topics } from './topics';

export interface Package {
  readonly manifest: Manifest;
  readonly enabled: boolean;
  /** False for a package that comes from code. */
  readonly writable: boolean;
  readonly installedAt?: string;
  readonly updatedAt?: string;
}

/** The item that a name resolves to. */
export interface Served {
  readonly ref: ItemRef;
  /** As written. */
  readonly base: Definition;
  /** With its extensions. */
  readonly definition: Definition;
  readonly origin: Origin;
  readonly packageId?: string;
  readonly definedIn?: string;
}

const CHANGES_KEPT = 5000;

/**
 * The aggregate: code definitions, stored items and packages.
 * A fork lies over its parent and holds only what differs, so trying a change costs what the change touches.
 */
export class Catalog {
  /** Rises with every change, so that readers can tell when what they cached is stale. */
  revision = 0;
  private readonly slotsByType = new Map<string, Map<string, Slot>>();
  private readonly storedPackages = new Map<string, Package | undefined>();
  private readonly lastChanged: ItemRef[] = [];
  private readonly membership = new TopicIndex();
  /** Built on first need: it takes parsing every body, which most reads of the past can skip. */
  private references?: TopicIndex;

  constructor(
    readonly types: TypeRegistry,
    private currentCode: Code,
    private readonly parent?: Catalog,
  ) {}

  get code(): Code {
    return this.currentCode;
  }

  /** How many items it has itself, deleted ones included. */
  get size(): number {
    return [...this.slotsByType.values()].reduce((sum, slots) => sum + slots.size, this.code.items.length);
  }

  fork(code = this.code): Catalog {
    const fork = new Catalog(this.types, code, this);
    fork.revision = this.revision;
    return fork;
  }

  slot(ref: ItemRef): Slot | undefined {
    // A reference may name anything, and with a slash it would spell the key of an organization's item.
    if (ref.name.includes('/')) return undefined;
    return this.slotsByType.get(ref.type)?.get(keyInType(ref)) ?? this.parent?.slot(ref);
  }

  /** The slots of every organization, deleted items included. */
  slots(type?: string): Slot[] {
    const mine = type === undefined ? this.ownSlots() : [...(this.slotsByType.get(type)?.values() ?? [])];
    const inherited = this.parent
      ?.slots(type)
      .filter(({ ref }) => !this.slotsByType.get(ref.type)?.has(keyInType(ref)));
    return inherited ? [...inherited, ...mine] : mine;
  }

  /** Code first, then the organization's item, then the environment's. */
  served(ref: ItemRef): Served | undefined {
    const coded = this.code.item(ref);
    if (coded) {
      const { definition: base, packageId, definedIn } = coded;
      return { ref: coded.ref, base, definition: this.code.extend(base), origin: 'code', packageId, definedIn };
    }
    let slot = this.slot(ref);
    if (!slot?.active && ref.organizationId !== undefined) slot = this.slot(itemRef(ref.type, ref.name));
    if (!slot?.active) return undefined;
    return {
      ref: slot.ref,
      base: slot.active,
      definition: this.code.extend(slot.active),
      origin: 'runtime',
      packageId: slot.packageId,
    };
  }

  /** The names that resolve for an organization, or for the environment. */
  names(type: string, organizationId?: string): Set<string> {
    const names = new Set([...this.code.ofType(type)].map(({ ref }) => ref.name));
    for (const { ref, active } of this.slots(type)) {
      if (active && (ref.organizationId === undefined || ref.organizationId === organizationId)) names.add(ref.name);
    }
    return names;
  }

  package(id: string): Package | undefined {
    const manifest = this.code.packages.get(id);
    return manifest ? { manifest, enabled: true, writable: false } : this.storedPackage(id);
  }

  storedPackage(id: string): Package | undefined {
    return this.storedPackages.has(id) ? this.storedPackages.get(id) : this.parent?.storedPackage(id);
  }

  packageIds(): string[] {
    const ids = new Set([
      ...this.code.packages.keys(),
      ...this.storedPackages.keys(),
      ...(this.parent?.packageIds() ?? []),
    ]);
    return [...ids].filter((id) => this.package(id)).sort();
  }

  /** The items under one of `topics`. A fork may name a few that have left it, so callers check what they get. */
  members(topic: string): ItemRef[] {
    return this.gather(topic, (layer) => layer.membership);
  }

  /** The items whose references name, or listen to, a topic. The same holds for a fork. */
  holders(topic: string): ItemRef[] {
    return this.gather(topic, (layer) => layer.indexReferences());
  }

  hasHolders(topic: string): boolean {
    return (
      this.indexReferences().get(topic).size > 0 ||
      (this.parent?.hasHolders(topic) ?? this.code.index.get(topic).size > 0)
    );
  }

  /** The items that changed after a revision. Undefined if that is too long ago, or if more than items changed. */
  changedSince(revision: number): ItemRef[] | undefined {
    const count = this.revision - revision;
    return count > this.lastChanged.length ? undefined : this.lastChanged.slice(this.lastChanged.length - count);
  }

  /** Builds the index of references ahead of its first need. Nothing may change the catalog meanwhile. */
  *indexReferencesInSteps(beforeEach?: () => void): Steps<TopicIndex> {
    if (this.references) return this.references;
    const references = new TopicIndex();
    for (const slot of this.ownSlots()) {
      beforeEach?.();
      references.move(itemKey(slot.ref), [], this.referenceTopicsOf(slot));
      yield;
    }
    return (this.references = references);
  }

  put(slot: Slot): void {
    const { ref } = slot;
    const slots = this.slotsByType.get(ref.type) ?? new Map<string, Slot>();
    const previous = slots.get(keyInType(ref));
    this.slotsByType.set(ref.type, slots.set(keyInType(ref), slot));
    const key = itemKey(ref);
    this.membership.move(key, membershipTopics(previous), membershipTopics(slot));
    this.references?.move(key, this.referenceTopicsOf(previous), this.referenceTopicsOf(slot));
    if (this.lastChanged.push(ref) > 2 * CHANGES_KEPT) this.lastChanged.splice(0, CHANGES_KEPT);
    this.revision++;
  }

  putPackage(id: string, row: Package | undefined): void {
    this.storedPackages.set(id, row);
    this.lastChanged.length = 0;
    this.revision++;
  }

  replaceCode(code: Code): void {
    this.currentCode = code;
    this.references = undefined;
    this.lastChanged.length = 0;
    this.revision++;
  }

  private indexReferences(): TopicIndex {
    return this.references ?? finish(this.indexReferencesInSteps());
  }

  private ownSlots(): Slot[] {
    return [...this.slotsByType.values()].flatMap((slots) => [...slots.values()]);
  }

  private referenceTopicsOf(slot: Slot | undefined): string[] {
    return referenceTopics(slot?.active && this.code.extend(slot.active));
  }

  private gather(topic: string, indexOf: (layer: Catalog) => TopicIndex): ItemRef[] {
    const keys = new Set(this.code.index.get(topic));
    for (const layer of this.layers()) for (const key of indexOf(layer).get(topic)) keys.add(key);
    return [...keys].map(parseItemKey);
  }

  private layers(): Catalog[] {
    return [this, ...(this.parent?.layers() ?? [])];
  }
}

const keyInType = ({ name, organizationId }: ItemRef): string =>
  organizationId === undefined ? name : `${name}/${organizationId}`;

function membershipTopics(slot: Slot | undefined): string[] {
  if (!slot) return [];
  const found = entryTopics(slot.active);
  if (slot.draft) found.push(topics.drafted);
  if ((slot.active ?? slot.draft) && slot.ref.organizationId !== undefined) found.push(topics.overriding(slot.ref));
  for (const id of [activePackageOf(slot), draftPackageOf(slot)])
    if (id !== undefined) found.push(topics.inPackage(id));
  return found;
}
