import { type JsonObject, sameJson } from '@metaledger/json';
import {
  type Definition,
  itemKey,
  type ItemRef,
  itemRef,
  nameKey,
  type PartRename,
  PARTS,
  partsIn,
  sharedRef,
  withPartsRenamed,
} from '@metaledger/model';
import { resolvingBy, type Viewpoint, viewpoint } from '../findings/viewpoint';
import { NewNames, type Rename, Renames } from '../identity/renames';
import { hasRenamesSince, periodOf, renamesSince } from '../identity/renames-since';
import type { Catalog } from '../state/catalog';
import { extendedBy } from '../state/extensions';
import { Memo } from '../state/memo';
import { inNewNames } from './new-names';
import { mentionsOf, withMentionsRenamed } from './rewrite';

/** A body that was written in earlier names, in today's. */
export interface Followed {
  readonly ref: ItemRef;
  readonly definition?: Definition;
  readonly parts?: readonly PartRename[];
  /** The names in it that stood for something which is gone, and that another thing has taken since. */
  readonly lost: readonly Lost[];
}

export interface Lost {
  readonly path: string;
  readonly name: string;
  /** For one of its own parts, what the body says of that. */
  readonly part?: unknown;
}

/** The names of an earlier moment in one scope. Whatever was written then, and is used now, goes through this. */
export class EarlierNames {
  private readonly all: Renames;
  private readonly forth: Renames;
  private readonly view: Viewpoint;

  /** `written` gives the other bodies of that moment which the catalog does not have as they were. */
  constructor(
    catalog: Catalog,
    renames: readonly Rename[],
    organizationId: string | undefined,
    written: (ref: ItemRef) => Definition | undefined = () => undefined,
  ) {
    this.all = new Renames(renames);
    this.forth = new Renames(renames.filter(({ to }) => to !== ''));
    const back = new Renames(
      this.forth.all.map((rename) => ({
        ...rename,
        name: this.forth.nameOf(rename) ?? rename.name,
        from: rename.to,
        to: rename.from,
      })),
    );
    const present = viewpoint(catalog, organizationId);
    const found = new Map<string, Definition | undefined>();
    const asItWas = (ref: ItemRef): Definition | undefined => {
      const now = { ...ref, name: this.all.nameOf(ref) ?? ref.name };
      const definition = present.resolve(now.type, now.name);
      if (!definition?.wellFormed) return definition;
      const body = withMentionsRenamed(definition.body, mentionsOf(present, back, definition));
      return definition.withAdditions({ ...withPartsRenamed(body, back.partsOf(now, definition)), name: ref.name });
    };
    this.view = resolvingBy(present, (type, name) => {
      const ref = itemRef(type, name, organizationId);
      if (!found.has(nameKey(ref))) found.set(nameKey(ref), written(ref) ?? written(sharedRef(ref)) ?? asItWas(ref));
      return found.get(nameKey(ref));
    });
  }

  follow(ref: ItemRef, original: Definition | undefined): Followed {
    const name = this.all.nameOf(ref) ?? ref.name;
    if (name === '') return { ref, definition: original, lost: [{ path: '', name: ref.name }] };
    if (!original || original.isErased || this.all.all.length === 0)
      return { ref: { ...ref, name }, definition: original, lost: [] };

    const view = this.seeing(ref, original);
    const all = withFieldsOf(ref, original, this.all);
    const parts = all.partsOf(ref, original).filter(({ to }) => to === '');
    const mentions = mentionsOf(view, all, original).filter(({ to, reference }) => to === '' && !reference.isGuess);
    const lost = [
      ...parts.map(({ part, from }) => ({
        path: `${PARTS[part].key}.${from}`,
        name: from,
        part: partsIn(original.body, part).get(from),
      })),
      ...mentions.map(({ from, reference }) => ({ path: reference.path, name: from })),
    ];
    const { definition, parts: renamed } = inNewNames(view, withFieldsOf(ref, original, this.forth), ref, original);
    return {
      ref: { ...ref, name },
      definition: definition.hash === original.hash ? original : definition,
      parts: renamed,
      lost,
    };
  }

  /** A body's paths may lead through lookups that only it has. */
  private seeing(ref: ItemRef, definition: Definition): Viewpoint {
    const object = extendedBy(ref, definition) ?? ref;
    const earlier = this.view.resolve(object.type, object.name);
    const fields = { ...(earlier?.usable?.fields as JsonObject), ...(definition.usable?.fields as JsonObject) };
    const own =
      object.type === 'object' && earlier?.wellFormed
        ? earlier.withAdditions({ ...earlier.body, fields })
        : object === ref
          ? definition
          : earlier;
    return resolvingBy(this.view, (type, name) =>
      type === object.type && name === object.name ? own : this.view.resolve(type, name),
    );
  }
}

/** An extension's fields are renamed as those of its object, in its own scope. */
function withFieldsOf(ref: ItemRef, definition: Definition, renames: NewNames): NewNames {
  const object = extendedBy(ref, definition);
  if (!object) return renames;
  return new NewNames(
    (asked, part, name) =>
      (part && itemKey(asked) === itemKey(ref) ? renames.inOwnScope(object, part, name) : undefined) ??
      renames.inOwnScope(asked, part, name),
  );
}

export const earlierNames = (
  catalog: Catalog,
  seq: number,
  organizationId: string | undefined,
  written?: (ref: ItemRef) => Definition | undefined,
): EarlierNames => new EarlierNames(catalog, renamesSince(catalog, seq, organizationId).all, organizationId, written);

const known = new Memo<EarlierNames>(64);

/** One body that was written at a commit, in today's names. */
export const inPresentNames = (
  catalog: Catalog,
  ref: ItemRef,
  definition: Definition | undefined,
  seq: number,
): Followed =>
  hasRenamesSince(catalog, seq)
    ? known
        .get(catalog, periodOf(catalog, seq, ref.organizationId), () => earlierNames(catalog, seq, ref.organizationId))
        .follow(ref, definition)
    : { ref, definition, lost: [] };

/** What an edit has lost beyond its base. What both have lost alike, a merge takes from the live item. */
export function lostOnlyIn(edited: Followed, base: Followed): Lost[] {
  const [inBase, own] = [base.lost.filter(({ path }) => path !== ''), [] as Lost[]];
  for (const lost of edited.lost) {
    const at = inBase.findIndex(({ name, part }) => name === lost.name && sameJson(part, lost.part));
    if (at < 0) own.push(lost);
    else inBase.splice(at, 1);
  }
  return own;
}
