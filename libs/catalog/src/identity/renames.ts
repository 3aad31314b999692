import { quote } from '@metaledger/json';
import {
  type Definition,
  describeItem,
  EXTENSION,
  itemKey,
  itemRef,
  type ItemRef,
  type PartKind,
  type PartRename,
  partsIn,
  refOf,
} from '@metaledger/model';

/**
 * A new name for an item, or with `part` for one of its parts. The renames of a list all happen at once, so each
 * names its item as it is before any of them.
 */
export interface Rename extends ItemRef {
  readonly part?: PartKind;
  readonly from: string;
  readonly to: string;
}

export const itemRename = (ref: ItemRef, to: string): Rename => ({ ...refOf(ref), from: ref.name, to });

export const describeRenamed = (rename: Rename): string =>
  rename.part ? `${rename.part} ${quote(rename.from)} of the ${describeItem(rename)}` : describeItem(rename);

const keyOf = (ref: ItemRef, part: PartKind | undefined, name: string): string =>
  part ? `${itemKey(ref)} ${part} ${name}` : itemKey({ ...ref, name });

export const sourceKey = (rename: Rename): string => keyOf(rename, rename.part, rename.from);
export const targetKey = (rename: Rename): string => keyOf(rename, rename.part, rename.to);

/** Says what each name becomes. A rename in the environment holds in every organization too, except of an extension. */
export class NewNames {
  constructor(readonly inOwnScope: (ref: ItemRef, part: PartKind | undefined, name: string) => Rename | undefined) {}

  nameOf(ref: ItemRef): string | undefined {
    return this.find(ref, undefined, ref.name);
  }

  find(ref: ItemRef, part: PartKind | undefined, name: string): string | undefined {
    const own = this.inOwnScope(ref, part, name);
    if (own || ref.organizationId === undefined || ref.type === EXTENSION) return own?.to;
    return this.find(itemRef(ref.type, ref.name), part, name);
  }

  where(holds: (rename: Rename) => boolean): NewNames {
    return new NewNames((ref, part, name) => {
      const rename = this.inOwnScope(ref, part, name);
      return rename && holds(rename) ? rename : undefined;
    });
  }

  /** The renames of the parts that a body has. */
  partsOf(ref: ItemRef, { type, body }: Definition): PartRename[] {
    return (type.parts ?? []).flatMap((part) =>
      [...partsIn(body, part).keys()].flatMap((from) => {
        const to = this.find(ref, part, from);
        return to === undefined ? [] : [{ part, from, to }];
      }),
    );
  }
}

export class Renames extends NewNames {
  constructor(readonly all: readonly Rename[]) {
    const bySource = new Map(all.map((rename) => [sourceKey(rename), rename]));
    super((ref, part, name) => bySource.get(keyOf(ref, part, name)));
  }
}

/**
 * The renames that do at once what `first` and then `second` do. What took a name between the two had none before, and
 * is left out. `implied` are those that come with `first`.
 */
export function compose(
  first: readonly Rename[],
  second: readonly Rename[],
  implied: readonly Rename[] = [],
): Rename[] {
  const earlier = [...first, ...implied];
  const forth = new Renames(earlier);
  const back = new Renames(earlier.map((one) => ({ ...one, from: one.to, to: one.from })));
  const originOf = (ref: ItemRef, part: PartKind | undefined, name: string): string | undefined =>
    back.find(ref, part, name) ?? (forth.find(ref, part, name) === undefined ? name : undefined);

  const later = second.flatMap((rename): Rename[] => {
    const name = originOf(rename, undefined, rename.name);
    const from = name === undefined ? undefined : originOf({ ...rename, name }, rename.part, rename.from);
    return name === undefined || from === undefined ? [] : [{ ...rename, name, from }];
  });
  const [sources, targets] = [new Set(later.map(sourceKey)), new Set(later.map(targetKey))];
  const kept = first.filter((rename) => !sources.has(sourceKey(rename)) && !targets.has(targetKey(rename)));
  return [...kept, ...later].filter(({ from, to }) => from !== to);
}
