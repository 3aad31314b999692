import { itemKey, type ItemRef, type TypeRegistry } from '@metaledger/model';
import { Catalog } from './catalog';
import type { Code } from './code';
import { RuleReads } from './rule-reads';
import type { Slot } from './slot';
import { finish, type Steps } from './steps';
import type { Table } from './table';
import { TopicIndex } from './topic-index';
import { membershipTopics, referenceTopics, topics } from './topics';

/** A catalog to try something on. It lies over its parent and holds only what differs, so it costs what the change touches. */
export const forkOf = (parent: Catalog, code = parent.code): CatalogState =>
  new CatalogState(parent.types, code, parent);

/** The aggregate's state: code definitions, a slot for each stored item, and the features' tables. */
export class CatalogState extends Catalog {
  revision: number;
  holdsErased = false;
  ruleReads: RuleReads<Catalog> | undefined;
  private readonly slotsByType = new Map<string, Map<string, Slot>>();
  private readonly tables = new Map<Table<unknown>, Map<string, unknown>>();
  private readonly memberIndex = new TopicIndex();
  /** Built on first need: it takes parsing every body, which most reads of the past can skip. */
  private holderIndex?: TopicIndex;

  constructor(
    readonly types: TypeRegistry,
    public code: Code,
    private readonly parent?: Catalog,
  ) {
    super();
    this.revision = parent?.revision ?? 0;
    if (types.rules.length > 0)
      this.ruleReads = new RuleReads(this, parent?.code === code ? parent.ruleReads : undefined);
  }

  slot(ref: ItemRef): Slot | undefined {
    // A reference may name anything, and with a slash it would spell the key of an organization's item.
    if (ref.name.includes('/')) return undefined;
    return this.slotsByType.get(ref.type)?.get(keyInType(ref)) ?? this.parent?.slot(ref);
  }

  slots(type?: string): Slot[] {
    const own = type === undefined ? this.ownSlots() : [...(this.slotsByType.get(type)?.values() ?? [])];
    const inherited = this.parent
      ?.slots(type)
      .filter(({ ref }) => !this.slotsByType.get(ref.type)?.has(keyInType(ref)));
    return inherited ? [...inherited, ...own] : own;
  }

  hasSlots(type: string): boolean {
    return this.slotsByType.has(type) || (this.parent?.hasSlots(type) ?? false);
  }

  get<Value>(table: Table<Value>, key: string): Value | undefined {
    return this.owns(table, key) ? (this.tables.get(table)?.get(key) as Value) : this.parent?.get(table, key);
  }

  /** Whether this layer has set a key itself. */
  owns(table: Table<unknown>, key: string): boolean {
    return this.tables.get(table)?.has(key) ?? false;
  }

  entries<Value>(table: Table<Value>): [string, Value][] {
    const layered = new Map([...(this.parent?.entries(table) ?? []), ...(this.tables.get(table) ?? [])]);
    return [...layered].filter((entry): entry is [string, Value] => entry[1] !== undefined);
  }

  indexes(kind: 'members' | 'holders'): TopicIndex[] {
    const own = kind === 'members' ? this.memberIndex : (this.holderIndex ?? finish(this.indexHolders()));
    return [own, ...(this.parent?.indexes(kind) ?? [])];
  }

  *indexHolders(beforeEach?: () => void): Steps<TopicIndex> {
    if (this.holderIndex) return this.holderIndex;
    const index = new TopicIndex();
    for (const slot of this.ownSlots()) {
      beforeEach?.();
      index.move(itemKey(slot.ref), [], this.referenceTopicsOf(slot));
      yield;
    }
    return (this.holderIndex = index);
  }

  put(slot: Slot): void {
    const { ref } = slot;
    const slots = this.slotsByType.get(ref.type) ?? new Map<string, Slot>();
    const previous = slots.get(keyInType(ref));
    this.slotsByType.set(ref.type, slots.set(keyInType(ref), slot));
    if (slot.active?.isErased) this.holdsErased = true;
    const key = itemKey(ref);
    this.memberIndex.move(key, membershipTopics(previous), membershipTopics(slot));
    this.holderIndex?.move(key, this.referenceTopicsOf(previous), this.referenceTopicsOf(slot));
    if (previous?.active !== slot.active) this.ruleReads?.noteChange(ref, [previous?.active, slot.active]);
    this.revision++;
  }

  /** With no value, the key is removed. */
  set<Value>(table: Table<Value>, key: string, value: Value | undefined): void {
    this.tables.set(table, (this.tables.get(table) ?? new Map<string, unknown>()).set(key, value));
    if (table.isServed) this.revision++;
  }

  takeServedTablesOf({ tables }: CatalogState): void {
    for (const [table, values] of tables) if (table.isServed) this.tables.set(table, new Map(values));
    this.revision++;
  }

  replaceCode(code: Code): void {
    this.code = code;
    this.holderIndex = undefined;
    this.ruleReads &&= new RuleReads(this);
    this.revision++;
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
}

const keyInType = ({ name, organizationId }: ItemRef): string =>
  organizationId === undefined ? name : `${name}/${organizationId}`;
