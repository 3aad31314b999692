import { compareText, sha256 } from '@metaledger/json';
import {
  type Addition,
  combineExtensions,
  type Definition,
  extend,
  EXTENSION,
  type ExtensionBody,
  type Identities,
  type ItemRef,
  type Manifest,
  nameKey,
  unextend,
} from '@metaledger/model';
import { TopicIndex } from './topic-index';
import { entryTopics, referenceTopics } from './topics';

export interface CodeItem {
  readonly ref: ItemRef;
  /** Holds no credential. */
  readonly definition: Definition;
  readonly packageId?: string;
  /** The file, or whatever else defines it. */
  readonly definedIn: string;
  /** Set if it comes from an export. */
  readonly identities?: Identities;
}

/** What the log records of a node's code. Its hash is the fingerprint. File names are left out, since moving a file changes nothing. */
export interface CodeInventory {
  items: { type: string; name: string; hash: string; packageId?: string }[];
  packages: Manifest[];
}

/** The definitions that one node loaded at boot. */
export class Code {
  readonly items: readonly CodeItem[];
  readonly packages: ReadonlyMap<string, Manifest>;
  readonly inventory: string;
  readonly fingerprint: string;
  readonly index = new TopicIndex();
  private readonly byType = new Map<string, Map<string, CodeItem>>();
  private readonly additions = new Map<string, Addition>();
  private readonly withErasedExtensions: ReadonlySet<unknown>;
  private readonly extended = new WeakMap<Definition, Definition>();

  constructor(items: readonly CodeItem[] = [], packages: readonly Manifest[] = []) {
    this.items = items.toSorted((left, right) => compareText(nameKey(left.ref), nameKey(right.ref)));
    this.packages = new Map(
      packages.toSorted((left, right) => compareText(left.id, right.id)).map((manifest) => [manifest.id, manifest]),
    );
    for (const item of this.items) {
      const { type, name } = item.ref;
      this.byType.set(type, (this.byType.get(type) ?? new Map<string, CodeItem>()).set(name, item));
    }
    const extensions = [...this.ofType(EXTENSION)]
      .filter(({ definition }) => definition.wellFormed)
      .map(({ definition }) => definition.body as ExtensionBody);
    this.withErasedExtensions = new Set(
      [...this.ofType(EXTENSION)].flatMap(({ definition }) => (definition.isErased ? [definition.body.extend] : [])),
    );
    for (const { extend: object } of extensions) {
      this.additions.set(object, combineExtensions(extensions.filter((extension) => extension.extend === object)));
    }
    for (const { ref, definition } of this.items) {
      this.index.move(nameKey(ref), [], [...referenceTopics(this.extend(definition)), ...entryTopics(definition)]);
    }
    const listed = this.items.map(({ ref: { type, name }, definition, packageId }) => ({
      type,
      name,
      hash: definition.hash,
      packageId,
    }));
    this.inventory = JSON.stringify({ items: listed, packages: [...this.packages.values()] } satisfies CodeInventory);
    this.fingerprint = sha256(this.inventory);
  }

  /** The item that claims a name. An organization's extension stands beside any other, so nothing claims its name. */
  item({ type, name, organizationId }: ItemRef): CodeItem | undefined {
    return type === EXTENSION && organizationId !== undefined ? undefined : this.byType.get(type)?.get(name);
  }

  ofType(type: string): Iterable<CodeItem> {
    return this.byType.get(type)?.values() ?? [];
  }

  extensionsOf(object: string): CodeItem[] {
    return [...this.ofType(EXTENSION)].filter(({ definition }) => definition.body.extend === object);
  }

  with(item: CodeItem): Code {
    return new Code([...this.items, item], [...this.packages.values()]);
  }

  /** An object with its extensions in code. Anything else is returned as it is. */
  extend(base: Definition): Definition {
    if (this.withErasedExtensions.size > 0 && base.type.isExtensible && this.withErasedExtensions.has(base.body.name))
      return base.asErased();
    const addition = this.additionTo(base);
    if (!addition || !base.wellFormed) return base;
    const merged = this.extended.get(base) ?? base.withBody(extend(base.body, addition));
    this.extended.set(base, merged);
    return merged;
  }

  /** What to store for an object that may be a read sent back. */
  unextend(sent: Definition, base: Definition | undefined): Definition {
    const addition = this.additionTo(sent);
    return addition ? sent.withBody(unextend(sent.body, base?.body ?? {}, addition)) : sent;
  }

  private additionTo(definition: Definition): Addition | undefined {
    if (this.additions.size === 0 || !definition.type.isExtensible) return undefined;
    return this.additions.get(String(definition.body.name));
  }
}
