import { Definition, itemKey, type ItemRef, itemRef, nameKey, parseItemKey } from '@metaledger/model';
import { namesShapedBy } from './shaped-names';

/** The topic of a rule that depends on all the items of a type. */
export const anyOf = (type: string): string => `any:${type}`;

/** A topic that has changed, and the name that it changed under. */
export interface Touch {
  ref: ItemRef;
  topic: string;
}

export const keyOfTouch = ({ ref, topic }: Touch): string => `${topic} ${ref.organizationId ?? ''}`;

/** `bodies` are those that the item had and has. */
export const topicsChangedBy = (ref: ItemRef, bodies: readonly (Definition | undefined)[]): Touch[] => [
  { ref, topic: anyOf(ref.type) },
  ...bodies
    .flatMap((body) => namesShapedBy(ref, body))
    .map(({ type, name }) => ({ ref: itemRef(type, name, ref.organizationId), topic: nameKey({ type, name }) })),
];

/**
 * What a host's rules have read in one layer of a catalog. Only running a rule shows that, so changes are noted here,
 * and worked off when somebody asks. Nothing is ever taken out, so it may name an item that no longer reads a topic.
 */
export class RuleReads<Owner> {
  /** Set until somebody asks: any item may have to be judged. */
  isNew: boolean;
  readonly changed = new Map<string, Touch>();
  /** The items whose rules may read something else by now. */
  readonly stale = new Map<string, ItemRef>();
  private readonly readers = new Map<string, Set<string>>();

  constructor(
    readonly catalog: Owner,
    readonly parent?: RuleReads<Owner>,
  ) {
    this.isNew = !parent;
  }

  noteChange(ref: ItemRef, bodies: readonly (Definition | undefined)[]): void {
    for (const change of this.isNew ? [] : topicsChangedBy(ref, bodies)) this.changed.set(keyOfTouch(change), change);
  }

  record(reader: ItemRef, topics: Iterable<string>): void {
    for (const topic of topics)
      this.readers.set(topic, (this.readers.get(topic) ?? new Set<string>()).add(itemKey(reader)));
  }

  /** The items that may see a change in one organization, or in the environment. */
  readersOf(topic: string, organizationId: string | undefined): ItemRef[] {
    const own = [...(this.readers.get(topic) ?? [])].map(parseItemKey);
    return [
      ...own.filter((reader) => (organizationId ?? reader.organizationId) === reader.organizationId),
      ...(this.parent?.readersOf(topic, organizationId) ?? []),
    ];
  }
}
