import {
  activeItems,
  Catalog,
  codeClaimOn,
  extendedBy,
  isEnabled,
  itemNames,
  lastStepOf,
  NameTrail,
  partNames,
  wholeOf,
} from '@metaledger/catalog';
import { compareText, without } from '@metaledger/json';
import { CatalogHistory, projectionOf } from '@metaledger/ledger';
import { ServedMetadataProjection } from '@metaledger/metadata';
import { Definition, hasPart, itemKey, type ItemRef, type PartRename, partsIn, sharedRef } from '@metaledger/model';
import { heap, inSlices } from '@metaledger/platform';
import { differencesOf, type Page, pageOf, type Pair } from '@metaledger/requests';
import { LogDiff, ServedDifference } from './audit.replies';
import { settingDifferences } from './setting-differences';

interface Asked extends Page {
  type?: string;
  name?: string;
  organizationId?: string;
  excludeTypes: readonly string[];
}

interface Listed {
  ref: ItemRef;
  base: Definition;
  packageId?: string;
  isEnabled?: boolean;
}

type Both<Value> = readonly [before: Value, after: Value];

/** A pair that knows both of its sides, which differ in name after a rename. */
interface Compared extends Pair {
  former: ItemRef;
  extra?: Partial<Pick<ServedDifference, 'action' | 'shadowed'>>;
}

/** How the catalog differs between two commits. An item is compared with itself, whatever it was called. */
export class CatalogComparison {
  private readonly seqs: Both<number>;

  /** `live` knows the names of every moment. */
  constructor(
    private readonly live: Catalog,
    private readonly history: CatalogHistory,
    private readonly span: { from: number; to: number },
    private readonly asked: Asked,
  ) {
    this.seqs = [span.from, span.to];
  }

  diff(): Promise<LogDiff> {
    const { asked, span } = this;
    return this.history.compare(span.from, span.to, async (before, after) => {
      const all = [...(await this.served([before, after])), ...this.shadowed([before, after])];
      const isFiltered = (asked.type ?? asked.name) !== undefined;
      const pairs = isFiltered ? await this.asRead(all) : all;
      const page = pageOf(pairs, asked);
      const changes = (await differencesOf(page)).map((change, at) => ({ ...change, ...page[at]?.extra }));
      const settings = isFiltered ? [] : settingDifferences(before, after);
      return { ...span, changes, total: pairs.length, ...(settings.length > 0 && { settings }) };
    });
  }

  private async served(catalogs: Both<Catalog>): Promise<Compared[]> {
    const { organizationId, excludeTypes } = this.asked;
    const sides = new Map<string, (Listed | undefined)[]>();
    for (const [side, catalog] of catalogs.entries()) {
      await inSlices(activeItems(catalog, { organizationId, excludeTypes, includeCode: true }), (item) => {
        const { ref, packageId } = item;
        const identity = itemNames(this.live, ref).at(ref.name, this.seqs[side]) ?? ref.name;
        const both = sides.get(itemKey({ ...ref, name: identity })) ?? [undefined, undefined];
        both[side] = {
          ...item,
          isEnabled: isEnabled(catalog, { origin: catalog.code.item(ref) ? 'code' : 'runtime', packageId }),
        };
        sides.set(itemKey({ ...ref, name: identity }), both);
      });
    }
    const pairs: Compared[] = [];
    await inSlices(sides.values(), ([before, after]) => {
      heap.forWork.assertRoom();
      pairs.push(...this.pairOf(before, after));
    });
    return pairs.sort(byItem);
  }

  private pairOf(before: Listed | undefined, after: Listed | undefined): Compared[] {
    const ref = (after ?? before)?.ref;
    if (!ref) return [];
    const former = before?.ref ?? ref;
    const pair: Compared = { ref, former, before: before?.base, after: after?.base };
    if (!before || !after) return [pair];
    if (before.packageId !== after.packageId)
      pair.move = { from: before.packageId ?? null, to: after.packageId ?? null };
    if (before.isEnabled !== after.isEnabled) pair.extra = { action: after.isEnabled ? 'enable' : 'disable' };
    if (!pair.move && !pair.extra && after.base.sameAs(before.base)) return [];
    const renamed = this.renamedParts(former, before.base, after.base);
    return [
      {
        ...pair,
        ...(former.name !== ref.name && { renamedFrom: former.name }),
        ...(renamed.length > 0 && { renamed }),
      },
    ];
  }

  private renamedParts(ref: ItemRef, before: Definition, after: Definition): PartRename[] {
    const { live, span } = this;
    if (!lastStepOf(live)) return [];
    return (before.type.parts ?? []).flatMap((part) => {
      const names = partNames(live, wholeOf(live, ref, before, span.from), part);
      return [...partsIn(before.body, part).keys()].flatMap((from) => {
        const identity = names.at(from, span.from) ?? from;
        const to = names.lastNameOf(identity, span.to);
        return to !== from && names.at(to, span.to) === identity && hasPart(after.body, part, to)
          ? { part, from, to }
          : [];
      });
    });
  }

  /** Nothing that is served shows what became of a stored item that code hides. */
  private shadowed(catalogs: Both<Catalog>): Compared[] {
    const { organizationId, excludeTypes } = this.asked;
    const refs = new Map(catalogs.flatMap((catalog) => catalog.slots()).map(({ ref }) => [itemKey(ref), ref]));
    return [...refs.values()]
      .filter(
        (ref) =>
          !excludeTypes.includes(ref.type) &&
          (organizationId === undefined || (ref.organizationId ?? organizationId) === organizationId),
      )
      .filter((ref) => catalogs.every((catalog) => codeClaimOn(catalog, ref) !== undefined))
      .flatMap((ref) => {
        const [before, after] = catalogs.map((catalog) => catalog.slot(ref)?.active);
        return before?.hash === after?.hash ? [] : { ref, former: ref, before, after, extra: { shadowed: true } };
      });
  }

  /** The filter's items as reads give them: an object with its extensions, and an entry apart from its container. */
  private async asRead(all: readonly Compared[]): Promise<Compared[]> {
    const { from, to } = this.span;
    const trail = new NameTrail(this.live, this.asked);
    const isAsked = ({ ref, former, before, after }: Compared): boolean =>
      (!(before && !after) && trail.covers(ref, to)) || (!(after && !before) && trail.covers(former, from));
    const named = all.filter(isAsked);
    const shaping = all.filter(({ extra }) => !extra?.shadowed);
    const entries = this.asked.name === undefined ? [] : shaping.flatMap(entriesOf);
    const extended = new Map(shaping.flatMap((pair) => this.objectsOf(pair)).map((one) => [itemKey(one.ref), one]));
    for (const { ref, extra } of named) if (!extra?.shadowed) extended.delete(itemKey(ref));
    const read = await this.withExtensions([...named, ...[...entries, ...extended.values()].filter(isAsked)]);
    return read.sort(byItem);
  }

  /** The objects that an extension added to, or adds to. */
  private objectsOf({ ref, before, after }: Compared): Compared[] {
    const nameAt = (object: ItemRef, known: number, wanted: number): ItemRef => {
      const names = [object, sharedRef(object)].map((one) => itemNames(this.live, one));
      const other = names.map((one) => one.lastNameOf(one.at(object.name, known) ?? object.name, wanted));
      return { ...object, name: other.find((name) => name !== object.name) ?? object.name };
    };
    const { from, to } = this.span;
    const [was, is] = [extendedBy(ref, before), extendedBy(ref, after)];
    return [
      ...(was ? [{ ref: nameAt(was, from, to), former: was }] : []),
      ...(is ? [{ ref: is, former: nameAt(is, to, from) }] : []),
    ];
  }

  private async withExtensions(pairs: Compared[]): Promise<Compared[]> {
    const isObject = ({ ref, extra }: Compared): boolean => ref.type === 'object' && !extra;
    const objects = pairs.filter(isObject);
    if (objects.length === 0) return pairs;
    const readerAt = async (seq: number, refs: ItemRef[]): Promise<(ref: ItemRef) => Definition | undefined> => {
      const catalog = await this.history.catalogWith(seq, [...refs, ...refs.map(sharedRef)]);
      return (ref) => {
        const { definition } = projectionOf(ServedMetadataProjection, catalog).find(ref) ?? {};
        return definition?.body._fieldSources
          ? definition.withBody(without(definition.body, ['_fieldSources']))
          : definition;
      };
    };
    const before = await readerAt(
      this.span.from,
      objects.map(({ former }) => former),
    );
    const after = await readerAt(
      this.span.to,
      objects.map(({ ref }) => ref),
    );
    const read: Compared[] = [];
    await inSlices(objects, (pair) => {
      const [was, is] = [before(pair.former), after(pair.ref)];
      if (pair.before ?? pair.after)
        read.push({ ...pair, before: pair.before && (was ?? pair.before), after: pair.after && (is ?? pair.after) });
      else read.push(...this.pairOf(was && { ref: pair.former, base: was }, is && { ref: pair.ref, base: is }));
    });
    return [...pairs.filter((pair) => !isObject(pair)), ...read];
  }
}

const byItem = (left: Pair, right: Pair): number => compareText(itemKey(left.ref), itemKey(right.ref));

/** The entries of a container that differ. One is matched by its key, since the rest of its name is its object's. */
function entriesOf({ ref, former, before, after, extra }: Compared): Compared[] {
  const byKey = (container: Definition | undefined): Map<string, [string, Definition]> =>
    new Map([...(container?.entries ?? [])].map((entry) => [entry[0].slice(entry[0].lastIndexOf('.')), entry]));
  const [was, is] = [byKey(before), byKey(after)];
  return [...new Set([...was.keys(), ...is.keys()])].flatMap((key) => {
    const [formerName, old] = was.get(key) ?? [];
    const [name = formerName ?? '', current] = is.get(key) ?? [];
    if (!extra && current?.sameAs(old)) return [];
    const renamedFrom = formerName === name ? undefined : formerName;
    const pair = { before: old, after: current, renamedFrom, extra };
    return { ...pair, ref: { ...ref, name }, former: { ...former, name: formerName ?? name } };
  });
}
