import { addTo, type JsonObject, quote, sameJson, sha256 } from '@metaledger/json';
import { secretSuspected } from '../credentials/secret-suspected';
import { type Flaw, isError } from '../findings/finding';
import { type ItemRef, nameKey } from '../item-ref';
import { readReferences } from '../references/reader';
import type { Reference } from '../references/reference';
import type { MetadataType } from '../schema/metadata-type';
import { checkShape } from '../schema/shape';
import { BODY_ERASED, ERASED_KEY } from './body-erased';

export type Origin = 'code' | 'runtime';

interface Analysis {
  wellFormed: boolean;
  flaws: readonly Flaw[];
  references: readonly Reference[];
  usable?: JsonObject;
}

/** One immutable body of one type, with everything that can be known about it alone. Each part is worked out once. */
export class Definition {
  private analysed?: Analysis;
  private relays?: Map<string, string[]>;
  private yielded?: { entries: ReadonlyMap<string, Definition> | undefined };

  private constructor(
    readonly type: MetadataType,
    /** The stored bytes: compact JSON in the author's key order. */
    readonly text: string,
    readonly hash: string,
    private readonly origin: Origin,
    private parsed?: JsonObject,
    /** Set for what stands in for an erased body. Only its hash and its name are true. */
    readonly isErased = false,
  ) {}

  static of(type: MetadataType, body: JsonObject, origin: Origin = 'runtime'): Definition {
    const text = JSON.stringify(body);
    return new Definition(type, text, sha256(text), origin, body);
  }

  static fromLog(type: MetadataType, text: string, hash: string, origin: Origin = 'runtime'): Definition {
    return new Definition(type, text, hash, origin);
  }

  static erased(type: MetadataType, hash: string, known: { name?: string; extend?: string }): Definition {
    return new Definition(type, JSON.stringify({ ...known, [ERASED_KEY]: true }), hash, 'runtime', undefined, true);
  }

  /** A stand-in for this body, for when something that it is made from is erased. */
  asErased(): Definition {
    return Definition.erased(this.type, this.hash, { name: String(this.body.name) });
  }

  get body(): JsonObject {
    return (this.parsed ??= JSON.parse(this.text) as JsonObject);
  }

  /** Whether the body has its type's shape. If not, only its references are judged. */
  get wellFormed(): boolean {
    return this.analyse().wellFormed;
  }

  /** The findings that need no other item. */
  get flaws(): readonly Flaw[] {
    return this.analyse().flaws;
  }

  get references(): readonly Reference[] {
    return this.analyse().references;
  }

  /** The body as other items' references see it: all of it, or the parts that have their shape. */
  get usable(): JsonObject | undefined {
    return this.analyse().usable;
  }

  /** The items that it yields, if it is a container. */
  get entries(): ReadonlyMap<string, Definition> | undefined {
    if (!this.type.entries) return undefined;
    if (!this.yielded) {
      const bodies = this.wellFormed ? this.type.entries(this.body) : undefined;
      const entries = bodies && new Map([...bodies].map(([name, body]) => [name, this.withBody(body)]));
      this.yielded = { entries };
    }
    return this.yielded.entries;
  }

  /** What other items can depend on. */
  get surface(): unknown {
    return this.wellFormed ? (this.type.surface?.(this.body) ?? true) : 'malformed';
  }

  /** The topics on which others reach `target` through this body. */
  relaysFor(target: ItemRef): readonly string[] {
    if (!this.relays) {
      this.relays = new Map();
      for (const { target: to, relays } of this.references)
        if (relays !== undefined) addTo(this.relays, nameKey(to), relays);
    }
    return this.relays.get(nameKey(target)) ?? [];
  }

  withBody(body: JsonObject): Definition {
    return body === this.body ? this : Definition.of(this.type, body, this.origin);
  }

  /** What is served and recorded of a definition in code. */
  withoutCredentials(): Definition {
    return this.withBody(this.type.withoutCredentials?.(this.body) ?? this.body);
  }

  /** A well-formed body with parts that are judged elsewhere. It has the flaws and the references of this one. */
  withAdditions(body: JsonObject): Definition {
    const larger = Definition.of(this.type, body, this.origin);
    larger.analysed = { ...this.analyse(), usable: body };
    return larger;
  }

  /** Equal in meaning: the order of keys counts only where the type says so. */
  sameAs(other: Definition | undefined): boolean {
    if (!other) return false;
    if (this.hash === other.hash) return true;
    if (this.isErased || other.isErased) return false;
    if (this.text.length !== other.text.length || !sameJson(this.body, other.body)) return false;
    return !this.wellFormed || sameJson(this.type.ordering?.(this.body), this.type.ordering?.(other.body));
  }

  /** Needs no catalog, so callers run it ahead of the writer. */
  analyse(): Analysis {
    return (this.analysed ??= this.analysis());
  }

  private analysis(): Analysis {
    if (this.isErased) return { wellFormed: false, flaws: [BODY_ERASED], references: [] };
    const { type, body } = this;
    const shape = checkShape(type.schemaFor?.(body) ?? type.schema, body);
    const { references, flaws } = referencesIn(type, body, this.origin);
    // One fault hides no broken reference. And when a schema is tightened, what stored bodies name stays protected.
    if (shape.some(isError)) {
      const others = flaws.filter(({ rule }) => rule !== UNREADABLE);
      return { wellFormed: false, flaws: [...shape, ...others], references, usable: type.salvage?.(body) };
    }
    const secrets = secretSuspected(type.withoutCredentials?.(body) ?? body);
    const own = type.inspect?.(body, this.origin === 'runtime') ?? [];
    return { wellFormed: true, flaws: [...shape, ...own, ...secrets, ...flaws], references, usable: body };
  }
}

const UNREADABLE = 'references-unreadable';

/** A host's function may fail on a body, and so may ours on one of the wrong shape. Neither may stop a boot. */
function referencesIn(type: MetadataType, body: JsonObject, origin: Origin): Omit<Analysis, 'wellFormed'> {
  try {
    const reader = (origin === 'runtime' ? type.storedReferences : undefined) ?? type.references;
    const { references, flaws } = readReferences(reader, body, type.functions);
    return { references: references.filter(isReadable), flaws };
  } catch (error) {
    const message = `The references of this ${type.name} cannot be listed: ${quote(String(error))}.`;
    const hint = 'Mend the body, or the "references" function of its type.';
    return { references: [], flaws: [{ rule: UNREADABLE, path: '', message, hint }] };
  }
}

const isReadable = ({ target, need }: Reference): boolean =>
  typeof (target.name as unknown) === 'string' && typeof ((need?.name ?? '') as unknown) === 'string';
