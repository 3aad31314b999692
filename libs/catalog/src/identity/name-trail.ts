import { type ItemRef, itemRef } from '@metaledger/model';
import { Catalog } from '../state/catalog';
import { topics } from '../state/topics';
import { itemNames } from './identities';
import { lastStepOf } from './names';

/** One name that an item has had, and whether it was the item's at a commit. */
interface FormerName extends Pick<ItemRef, 'type' | 'name'> {
  wasIt(organizationId: string | undefined, seq: number): boolean;
}

/** What the history of a name covers: whatever has had that name, and its present bearer under each of its former names. */
export class NameTrail {
  private readonly former: FormerName[];

  /** With no type, items of every type count. With no organization, those of every organization do. */
  constructor(
    catalog: Catalog,
    private readonly asked: { type?: string; name?: string; organizationId?: string },
  ) {
    const { type, name, organizationId } = asked;
    const types = type === undefined ? catalog.types.all.map((one) => one.name) : [type];
    this.former =
      name === undefined || !lastStepOf(catalog)
        ? []
        : types.flatMap((one) => formerNamesOf(catalog, itemRef(one, name, organizationId)));
  }

  /** Undefined stands for any name. */
  get names(): (string | undefined)[] {
    return [...new Set([this.asked.name, ...this.former.map(({ name }) => name)])];
  }

  covers({ type, name, organizationId }: Partial<ItemRef>, ...seqs: number[]): boolean {
    const { asked } = this;
    if ((asked.type ?? type) !== type) return false;
    return (
      (asked.name ?? name) === name ||
      this.former.some(
        (one) => one.type === type && one.name === name && seqs.some((seq) => one.wasIt(organizationId, seq)),
      )
    );
  }
}

function formerNamesOf(catalog: Catalog, ref: ItemRef): FormerName[] {
  const own = namesInEachScope(catalog, ref);
  const [object = '', key] = ref.name.split('.');
  if (key === undefined || !catalog.types.find(ref.type)?.entries) return own;
  // A container's entry has no identity of its own, and goes with its object.
  const ofObject = namesInEachScope(catalog, { ...ref, type: 'object', name: object });
  return [...own, ...ofObject.map((one) => ({ ...one, type: ref.type, name: `${one.name}.${key}` }))];
}

function namesInEachScope(catalog: Catalog, ref: ItemRef): FormerName[] {
  const inOrganizations = ref.organizationId === undefined ? catalog.members(topics.overriding(ref)) : [ref];
  return [undefined, ...inOrganizations.map(({ organizationId }) => organizationId)].flatMap((scope) => {
    const names = itemNames(catalog, { type: ref.type, organizationId: scope });
    const identity = names.at(ref.name);
    return (identity === undefined ? [] : names.namesOf(identity))
      .filter((name) => name !== ref.name)
      .map((name) => ({
        type: ref.type,
        name,
        wasIt: (organizationId, seq) =>
          (scope ?? organizationId) === organizationId && names.at(name, seq) === identity,
      }));
  });
}
