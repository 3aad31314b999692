import { firstNameOf, type PartKind } from '@metaledger/model';
import type { Catalog } from '../state/catalog';
import type { CatalogState } from '../state/catalog-state';
import { Table } from '../state/table';

/** Where no two things can have one name: the items of a type in one scope, or the parts of one kind in an item. */
export interface Space {
  readonly type: string;
  readonly organizationId?: string;
  /** For parts, their kind and the identity of their item. */
  readonly part?: PartKind;
  readonly of?: string;
}

/** One step in the life of a name. From `seq` on it stands for `identity`, or for nothing. */
export interface Step {
  readonly space: Space;
  readonly name: string;
  readonly identity?: string;
  readonly seq: number;
  /** How many steps the catalog has had with this one. */
  readonly count: number;
  /** Set if an export brought it, and so the servers that export to this one have the same past. */
  readonly exported?: true;
  /** Set if earlier code was deployed again, which later code may well undo. */
  readonly redeployed?: true;
  readonly reservation?: Reservation;
  /** The step before it of the same name, of the same identity, and of the whole catalog. */
  readonly ofName?: Step;
  readonly ofIdentity?: Step;
  readonly ofCatalog?: Step;
}

/** Version 0.2.0 gave a name its next identity as soon as it was free, and numbered those in a way of its own. */
export interface Reservation {
  /** What the name still means to code that does not have that thing under another name. */
  readonly inCode?: string;
}

const BY_NAME = new Table<Step>('steps by name');
const BY_IDENTITY = new Table<Step>('steps by identity');
const BY_COUNT = new Table<Step>('steps in order');
const LAST = new Table<Step>('last steps');
const GENERATIONS = new Table<number>('generations');

export const spaceKey = ({ type, organizationId = '', part = '' as PartKind, of = '' }: Space): string =>
  `${type}/${organizationId}/${of}/${part}/`;

/** Undefined for a catalog in which nothing was ever renamed, or nothing of one kind. */
export const lastStepOf = (catalog: Catalog, kind: PartKind | 'item' | '' = ''): Step | undefined =>
  catalog.get(LAST, kind);

/** How many steps the catalog had had by a commit. */
export function stepsUntil(catalog: Catalog, seq: number): number {
  let [low, high] = [0, lastStepOf(catalog)?.count ?? 0];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if ((catalog.get(BY_COUNT, String(middle)) as Step).seq <= seq) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * Which thing each name of one space stands for, now and at any commit. A name with no steps is its own identity.
 * A thing that is removed keeps its name, so it comes back if nothing else has taken that meanwhile.
 */
export class Names {
  readonly key: string;

  constructor(
    private readonly catalog: Catalog,
    readonly space: Space,
  ) {
    this.key = spaceKey(space);
  }

  get isPlain(): boolean {
    return this.catalog.get(LAST, this.key) === undefined;
  }

  stepAt(name: string, seq = Infinity): Step | undefined {
    let step = this.catalog.get(BY_NAME, this.key + name);
    while (step && step.seq > seq) step = step.ofName;
    return step;
  }

  /** Undefined for a name that a rename had given up. */
  at(name: string, seq = Infinity): string | undefined {
    const step = this.stepAt(name, seq);
    return step ? step.identity : name;
  }

  /** The identity that a name has, or that a newcomer under it would get. */
  of(name: string): string {
    return this.at(name) ?? this.fresh(name);
  }

  fresh(name: string, taken?: ReadonlySet<string>): string {
    let generation = (this.catalog.get(GENERATIONS, this.key + name) ?? 0) + 1;
    while (taken?.has(`${name}$${generation}`)) generation++;
    return `${name}$${generation}`;
  }

  /** The name that a thing has. Undefined if it was removed, and another has taken that name since. */
  nameOf(identity: string): string | undefined {
    const name = this.lastNameOf(identity);
    return this.at(name) === identity ? name : undefined;
  }

  lastNameOf(identity: string, seq = Infinity): string {
    let step = this.catalog.get(BY_IDENTITY, this.key + identity);
    while (step && step.seq > seq) step = step.ofIdentity;
    return step?.name ?? firstNameOf(identity);
  }

  /** For the parts of an item of the same type and scope, the name of that item. */
  nameOfItem(): string {
    const { type, organizationId, of = '' } = this.space;
    return new Names(this.catalog, { type, organizationId }).lastNameOf(of);
  }

  /** Every name that a thing has had. */
  namesOf(identity: string): string[] {
    const names = new Set([firstNameOf(identity)]);
    for (let step = this.catalog.get(BY_IDENTITY, this.key + identity); step; step = step.ofIdentity)
      names.add(step.name);
    return [...names];
  }

  /** Every thing that has had a name, the latest first. The last is the one that may have had it from the start. */
  bearersOf(name: string): string[] {
    const bearers = new Set<string>();
    for (const { identity } of this.stepsOf(name)) if (identity !== undefined) bearers.add(identity);
    return [...bearers.add(name)];
  }

  /** Newest first. */
  *stepsOf(name: string): Generator<Step> {
    for (let step = this.stepAt(name); step; step = step.ofName) yield step;
  }
}

/** Gives a name to a thing, which leaves the one that it had. */
export function assign(
  catalog: CatalogState,
  step: Pick<Step, 'space' | 'name' | 'seq' | 'exported' | 'redeployed' | 'reservation'>,
  identity: string,
): void {
  const names = new Names(catalog, step.space);
  const add = (name: string, keys: Partial<Step>): Step => {
    const ofCatalog = lastStepOf(catalog);
    const added = { ...step, name, count: (ofCatalog?.count ?? 0) + 1, ofName: names.stepAt(name), ofCatalog, ...keys };
    catalog.set(BY_NAME, names.key + name, added);
    catalog.set(LAST, names.key, added);
    catalog.set(LAST, step.space.part ?? 'item', added);
    catalog.set(LAST, '', added);
    catalog.set(BY_COUNT, String(added.count), added);
    return added;
  };
  const left = names.nameOf(identity);
  if (left === step.name) return;
  if (left !== undefined) add(left, { reservation: undefined });
  const ofIdentity = catalog.get(BY_IDENTITY, names.key + identity);
  catalog.set(BY_IDENTITY, names.key + identity, add(step.name, { identity, ofIdentity }));

  const first = firstNameOf(identity);
  const generation = Number(identity.slice(first.length + 1));
  if (generation > (catalog.get(GENERATIONS, names.key + first) ?? 0))
    catalog.set(GENERATIONS, names.key + first, generation);
}
