import {
  type Definition,
  EXTENSION,
  type ItemRef,
  parseItemKey,
  sharedRef,
  type TypeRegistry,
} from '@metaledger/model';
import type { Code } from './code';
import { RuleReads } from './rule-reads';
import { type Served, winnerOf } from './served';
import type { Slot } from './slot';
import type { Steps } from './steps';
import { inOrder, type StoredExtension, withExtension } from './stored-extension';
import type { Table } from './table';
import type { TopicIndex } from './topic-index';
import { topics } from './topics';

/** The catalog as anybody may read it. Only a `CatalogState` can be changed, and only events change the live one. */
export abstract class Catalog {
  abstract readonly types: TypeRegistry;
  abstract readonly code: Code;
  /** Rises with every change, so that readers can tell when what they cached is stale. */
  abstract readonly revision: number;
  /** Only a catalog of the past has erased bodies, so the others are spared the search for them. */
  abstract readonly holdsErased: boolean;

  /** Absent unless the host has rules of its own. */
  abstract readonly ruleReads: RuleReads<Catalog> | undefined;

  abstract slot(ref: ItemRef): Slot | undefined;
  /** The slots of every organization, deleted items included. */
  abstract slots(type?: string): Slot[];
  /** Whether an item of a type was ever stored. */
  abstract hasSlots(type: string): boolean;
  abstract get<Value>(table: Table<Value>, key: string): Value | undefined;
  /** In the order in which the keys were first set. */
  abstract entries<Value>(table: Table<Value>): [string, Value][];
  /** One index for each layer. A fork lies over its parent. */
  abstract indexes(kind: 'members' | 'holders'): TopicIndex[];
  /** Builds the index of holders ahead of its first need. Nothing may change the catalog meanwhile. */
  abstract indexHolders(beforeEach?: () => void): Steps<TopicIndex>;

  /** What a reference to a name resolves to. */
  served(ref: ItemRef): Served | undefined {
    return winnerOf(this.coded(ref), this.stored(ref));
  }

  /** The organization's active item, or else the environment's. Objects do not replace each other, so the environment's comes first. */
  stored(ref: ItemRef): Served | undefined {
    let slot = this.slot(ref);
    const shared = ref.organizationId === undefined ? undefined : this.slot(sharedRef(ref));
    if (shared?.active && (!slot?.active || shared.active.type.isExtensible)) slot = shared;
    if (!slot?.active) return undefined;
    const { active: base, packageId } = slot;
    return { ref: slot.ref, base, definition: this.extend(ref, base), origin: 'runtime', packageId };
  }

  /** An object with the extensions that apply in the scope of `ref`. Anything else is returned as it is. */
  extend(ref: ItemRef, base: Definition, isWanted: (extension: StoredExtension) => boolean = () => true): Definition {
    if (!base.type.isExtensible) return base;
    const coded = this.code.extend(base);
    if (this.hasErasedExtension(ref)) return coded.asErased();
    return this.extensionsOf(ref)
      .filter((extension) => coded.wellFormed && isWanted(extension))
      .reduce((object, extension) => withExtension(this.code, object, extension), coded);
  }

  /** The stored extensions that apply to an object, in their order: the environment's, and then the organization's. */
  extensionsOf(object: ItemRef): StoredExtension[] {
    if (!this.hasSlots(EXTENSION)) return [];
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

  /** The items under one of `topics`. A fork may name a few that have left it, so callers check what they get. */
  members(topic: string): ItemRef[] {
    return this.gather('members', [topic]);
  }

  /**
   * The items whose references name, or listen to, a topic: the environment's, and those of one organization or else
   * of all. The same holds for a fork.
   */
  holders(topic: string, organizationId?: string): ItemRef[] {
    const own = organizationId === undefined ? topics.withinAny(topic) : topics.within(organizationId, topic);
    return this.gather('holders', [topic, own]);
  }

  hasHolders(topic: string): boolean {
    const inAny = topics.withinAny(topic);
    return [this.code.index, ...this.indexes('holders')].some((index) => index.has(topic) || index.has(inAny));
  }

  private coded(ref: ItemRef): Served | undefined {
    const item = this.code.item(ref.type === EXTENSION && !this.slot(ref)?.active ? sharedRef(ref) : ref);
    if (!item) return undefined;
    const { definition: base, packageId, definedIn } = item;
    return { ref: item.ref, base, definition: this.extend(ref, base), origin: 'code', packageId, definedIn };
  }

  private hasErasedExtension(object: ItemRef): boolean {
    if (!this.holdsErased) return false;
    return [sharedRef(object), object].some((scoped) =>
      this.members(topics.extending(scoped)).some((ref) => this.slot(ref)?.active?.isErased),
    );
  }

  private gather(kind: 'members' | 'holders', wanted: readonly string[]): ItemRef[] {
    const keys = new Set<string>();
    for (const index of [this.code.index, ...this.indexes(kind)])
      for (const topic of wanted) for (const key of index.get(topic)) keys.add(key);
    return [...keys].map(parseItemKey);
  }
}
