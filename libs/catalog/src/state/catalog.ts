import type { Definition, Origin } from '../definition';
import { type ChangeId, changeKey } from '../events/change-events';
import type { ObjectStorage } from '../events/rename-events';
import { EXTENSION, itemKey, type ItemRef, parseItemKey, sharedRef } from '../item-ref';
import type { Rename } from '../renames/renames';
import type { TypeRegistry } from '../schema/registry';
import { finish, type Steps } from '../steps';
import { ChangeRequest } from './change-request';
import type { Code } from './code';
import type { Package } from './package';
import { NO_POLICY, type Policy } from './policy';
import type { Slot, Stamp } from './slot';
import { inOrder, type StoredExtension, withExtension } from './stored-extension';
import { TopicIndex } from './topic-index';
import { membershipTopics, referenceTopics, topics } from './topics';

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

/**
 * The aggregate's state: code definitions, stored items and packages.
 * A fork lies over its parent and holds only what differs, so trying a change costs what the change touches.
 */
export class Catalog {
  /** Rises with every change, so that readers can tell when what they cached is stale. */
  revision = 0;
  private readonly slotsByType = new Map<string, Map<string, Slot>>();
  private readonly storedPackages = new Map<string, Package | undefined>();
  private readonly requests = new Map<string, ChangeRequest>();
  private readonly storages = new Map<string, ObjectStorage>();
  private readonly storageCounts = new Map<string | undefined, number>();
  private readonly codeRenames = new Map<string, Rename | undefined>();
  private readonly membership = new TopicIndex();
  /** Built on first need: it takes parsing every body, which most reads of the past can skip. */
  private references?: TopicIndex;
  private ownPolicy?: Policy;
  /** Only a catalog of the past has erased bodies, so the others are spared the search for them. */
  private holdsErased = false;

  constructor(
    readonly types: TypeRegistry,
    private currentCode: Code,
    private readonly parent?: Catalog,
  ) {}

  get code(): Code {
    return this.currentCode;
  }

  get policy(): Policy {
    return this.ownPolicy ?? this.parent?.policy ?? NO_POLICY;
  }

  /** How many items it has itself, deleted ones included. */
  get size(): number {
    return [...this.slotsByType.values()].reduce((sum, slots) => sum + slots.size, this.code.items.length);
  }

  /** Whether an extension was ever stored. Most catalogs have none, and are spared the search for them. */
  private get hasExtensions(): boolean {
    return this.slotsByType.has(EXTENSION) || (this.parent?.hasExtensions ?? false);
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

  /** What a reference to a name resolves to. Code wins over what is stored. */
  served(ref: ItemRef): Served | undefined {
    return this.coded(ref) ?? this.stored(ref);
  }

  coded(ref: ItemRef): Served | undefined {
    const item = this.code.item(ref.type === EXTENSION && !this.slot(ref)?.active ? sharedRef(ref) : ref);
    if (!item) return undefined;
    const { definition: base, packageId, definedIn } = item;
    return { ref: item.ref, base, definition: this.extend(ref, base), origin: 'code', packageId, definedIn };
  }

  /** The organization's active item, or else the environment's. Among objects, the environment's comes first. */
  stored(ref: ItemRef): Served | undefined {
    let slot = this.slot(ref);
    const shared = ref.organizationId === undefined ? undefined : this.slot(sharedRef(ref));
    if (shared?.active && (!slot?.active || ref.type === 'object')) slot = shared;
    if (!slot?.active) return undefined;
    const { active: base, packageId } = slot;
    return { ref: slot.ref, base, definition: this.extend(ref, base), origin: 'runtime', packageId };
  }

  /** An object with the extensions that apply in the scope of `ref`. Anything else is returned as it is. */
  extend(ref: ItemRef, base: Definition, isWanted: (extension: StoredExtension) => boolean = () => true): Definition {
    const coded = this.code.extend(base);
    if (this.hasErasedExtension(ref)) return coded.asErased();
    return this.extensionsOf(ref)
      .filter((extension) => coded.wellFormed && isWanted(extension))
      .reduce((object, extension) => withExtension(this.code, object, extension), coded);
  }

  /** The stored extensions that apply to an object, in their order: the environment's, and then the organization's. */
  extensionsOf(object: ItemRef): StoredExtension[] {
    if (object.type !== 'object' || !this.hasExtensions) return [];
    const own = this.members(topics.extending(object)).flatMap((ref) => {
      const { active: definition, packageId } = this.slot(ref) ?? {};
      const applies = definition?.wellFormed && definition.body.extend === object.name && !this.code.item(ref);
      return applies ? { ref, definition, body: definition.body as StoredExtension['body'], packageId } : [];
    });
    return [...(object.organizationId === undefined ? [] : this.extensionsOf(sharedRef(object))), ...own.sort(inOrder)];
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

  /** The items of a disabled package still resolve references, but reads leave them out. */
  isEnabled({ origin, packageId }: Pick<Served, 'origin' | 'packageId'>): boolean {
    return origin === 'code' || packageId === undefined || this.package(packageId)?.enabled !== false;
  }

  packageIds(): string[] {
    const ids = new Set([
      ...this.code.packages.keys(),
      ...this.storedPackages.keys(),
      ...(this.parent?.packageIds() ?? []),
    ]);
    return [...ids].filter((id) => this.package(id)).sort();
  }

  changeRequest(id: ChangeId): ChangeRequest | undefined {
    return this.requests.get(changeKey(id)) ?? this.parent?.changeRequest(id);
  }

  /** Oldest first. A fork lists only those that it has touched. */
  changeRequests(): ChangeRequest[] {
    return [...this.requests.values()];
  }

  openChangeRequests(): ChangeRequest[] {
    const layered = this.layers()
      .reverse()
      .flatMap((layer) => [...layer.requests]);
    return [...new Map(layered).values()].filter(({ status }) => status === 'open');
  }

  storage(ref: ItemRef): ObjectStorage {
    return this.storages.get(itemKey(ref)) ?? this.parent?.storage(ref) ?? { table: ref.name };
  }

  /** How often storage has been assigned in a scope. It numbers new keys. */
  storageCount(organizationId: string | undefined): number {
    return this.storageCounts.get(organizationId) ?? this.parent?.storageCount(organizationId) ?? 0;
  }

  /** The last rename that code made of an item or a part, by `placeOfRename`. */
  codeRename(place: string): Rename | undefined {
    return this.codeRenames.has(place) ? this.codeRenames.get(place) : this.parent?.codeRename(place);
  }

  /** The items under one of `topics`. A fork may name a few that have left it, so callers check what they get. */
  members(topic: string): ItemRef[] {
    return this.gather([topic], (layer) => layer.membership);
  }

  /**
   * The items whose references name, or listen to, a topic: the environment's, and those of one organization or else
   * of all. The same holds for a fork.
   */
  holders(topic: string, organizationId?: string): ItemRef[] {
    const own = organizationId === undefined ? topics.withinAny(topic) : topics.within(organizationId, topic);
    return this.gather([topic, own], (layer) => layer.indexReferences());
  }

  hasHolders(topic: string): boolean {
    const index = this.indexReferences();
    return (
      index.get(topic).size + index.get(topics.withinAny(topic)).size > 0 ||
      (this.parent?.hasHolders(topic) ?? this.code.index.get(topic).size > 0)
    );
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
    if (slot.active?.isErased) this.holdsErased = true;
    const key = itemKey(ref);
    this.membership.move(key, membershipTopics(previous), membershipTopics(slot));
    this.references?.move(key, this.referenceTopicsOf(previous), this.referenceTopicsOf(slot));
    this.revision++;
  }

  putPackage(id: string, row: Package | undefined): void {
    this.storedPackages.set(id, row);
    this.revision++;
  }

  putStorage(ref: ItemRef, storage: ObjectStorage): void {
    this.storages.set(itemKey(ref), storage);
    this.storageCounts.set(ref.organizationId, this.storageCount(ref.organizationId) + 1);
    this.revision++;
  }

  putCodeRename(place: string, rename: Rename | undefined): void {
    this.codeRenames.set(place, rename);
    this.revision++;
  }

  putPolicy(policy: Policy): void {
    this.ownPolicy = policy;
    this.revision++;
  }

  takeSettingsOf(other: Catalog): void {
    for (const [id, row] of other.storedPackages) this.putPackage(id, row);
    this.putPolicy(other.policy);
  }

  /** This layer's own copy of a change request, to evolve. Nothing that is served depends on it, so `revision` stays. */
  takeChangeRequest({ change, changeOrganizationId }: ChangeId, stamp: Stamp): ChangeRequest {
    const id = { change, changeOrganizationId };
    const request =
      this.requests.get(changeKey(id)) ??
      this.parent?.changeRequest(id)?.copy() ??
      new ChangeRequest(id, { ts: stamp.ts, actor: stamp.actor });
    this.requests.set(changeKey(id), request);
    return request;
  }

  replaceCode(code: Code): void {
    this.currentCode = code;
    this.references = undefined;
    this.revision++;
  }

  private hasErasedExtension(object: ItemRef): boolean {
    if (!this.holdsErased || object.type !== 'object') return false;
    return [sharedRef(object), object].some((scoped) =>
      this.members(topics.extending(scoped)).some((ref) => this.slot(ref)?.active?.isErased),
    );
  }

  private indexReferences(): TopicIndex {
    return this.references ?? finish(this.indexReferencesInSteps());
  }

  private ownSlots(): Slot[] {
    return [...this.slotsByType.values()].flatMap((slots) => [...slots.values()]);
  }

  private referenceTopicsOf(slot: Slot | undefined): string[] {
    const found = referenceTopics(slot?.active && this.code.extend(slot.active));
    const organizationId = slot?.ref.organizationId;
    if (organizationId === undefined) return found;
    return [...new Set(found)].flatMap((topic) => [topics.within(organizationId, topic), topics.withinAny(topic)]);
  }

  private gather(wanted: readonly string[], indexOf: (layer: Catalog) => TopicIndex): ItemRef[] {
    const keys = new Set<string>();
    for (const index of [this.code.index, ...this.layers().map(indexOf)])
      for (const topic of wanted) for (const key of index.get(topic)) keys.add(key);
    return [...keys].map(parseItemKey);
  }

  private layers(): Catalog[] {
    return [this, ...(this.parent?.layers() ?? [])];
  }
}

const keyInType = ({ name, organizationId }: ItemRef): string =>
  organizationId === undefined ? name : `${name}/${organizationId}`;
