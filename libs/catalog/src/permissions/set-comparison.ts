import { printExact, sameJson, textsIn } from '@metaledger/json';
import { itemRef, type ObjectBody, type PermissionBody, requiredBy, tenancyOf } from '@metaledger/model';
import { Catalog } from '../state/catalog';
import type { Steps } from '../state/steps';
import { type AccessChange, describeAccessChange } from './access-change';
import { differencesOn, type Sides } from './access-difference';
import { objectsIn, positionsOf, type SetInScope } from './grants';
import { accessOfSets, setInForce } from './served-rules';

/** Compares what one set gives on both sides. */
export class SetComparison {
  private readonly bodies: (PermissionBody | undefined)[];
  private readonly sides = new Map<string, Sides>();

  constructor(
    private readonly catalogs: readonly [Catalog, Catalog],
    private readonly set: SetInScope,
  ) {
    this.bodies = catalogs.map((catalog) => {
      const definition = setInForce(catalog, set.name, set.organizationId)?.definition;
      return definition?.wellFormed ? (definition.body as PermissionBody) : undefined;
    });
  }

  /** Those on which it grants or restricts something, and all if its system permissions have changed. */
  objectsNamed(): string[] {
    const [before, after] = this.bodies;
    const named = new Set(this.bodies.flatMap((body) => objectsIn(body)));
    const isAny = named.has('*') || !sameJson(before?.systemPermissions ?? [], after?.systemPermissions ?? []);
    const all = (): string[] =>
      this.catalogs.flatMap((catalog) => [...catalog.names('object', this.set.organizationId)]);
    return [...(isAny ? new Set(all()) : named)].sort();
  }

  isDivided(name: string): boolean {
    return this.catalogs.some((catalog) => {
      const served = catalog.served(itemRef('object', name, this.set.organizationId));
      return served && tenancyOf(served.base.body, served.ref.organizationId) === 'divided';
    });
  }

  /** First for a holder of the set alone. A position or another set is named only for what that does not show. */
  *on(object: string, others: readonly SetInScope[]): Steps<AccessChange[]> {
    const found: Omit<AccessChange, 'text'>[] = [];
    const about = { permissionSet: this.set.name, organizationId: this.set.organizationId, object };
    const add = (sides: Sides, position?: string, together?: string): void => {
      for (const difference of differencesOn(object, sides)) {
        const same = found.filter(({ field }) => field === difference.field);
        const isNews = (key: 'gained' | 'lost'): boolean =>
          difference[key].length > 0 && same.every((one) => one[key].length === 0);
        const twin = same.find(({ rows, gained }) =>
          sameJson([rows ?? [], gained], [difference.rows ?? [], difference.gained]),
        );
        if (together !== undefined && !isNews('gained') && !(isNews('lost') && this.bodies[0])) continue;
        if (!twin || together !== undefined)
          found.push({ ...about, ...difference, together, positions: position === undefined ? undefined : [position] });
        else if (position !== undefined) twin.positions?.push(position);
      }
    };
    const positions = [undefined, ...new Set(this.bodies.flatMap(positionsOf))];
    for (const other of [undefined, ...this.companionsOn(object, others).filter((one) => one !== this.set)])
      for (const position of positions) {
        add(this.sidesOf(position, other?.name), position, other?.name);
        yield;
      }
    return found.map((change) => ({ ...change, text: describeAccessChange(change) }));
  }

  /** The sets beside which it may do more: any if its own part differs, and else those that unlock what it grants. */
  private companionsOn(object: string, others: readonly SetInScope[]): readonly SetInScope[] {
    if (this.differsOn(object)) return others;
    const { organizationId } = this.set;
    const required = this.catalogs.flatMap((catalog) => {
      const body = catalog.served(itemRef('object', object, organizationId))?.definition.usable as
        ObjectBody | undefined;
      return body ? requiredBy(body, Object.keys(body.fields)) : [];
    });
    if (required.length === 0 || !this.bodies.some((body) => body?.objects[object] ?? body?.objects['*'])) return [];
    return others.filter(({ name }) =>
      textsIn(setInForce(this.catalogs[1], name, organizationId)?.definition.body.systemPermissions)?.some((one) =>
        required.includes(one),
      ),
    );
  }

  private differsOn(object: string): boolean {
    const [before, after] = this.bodies.map((body) => [
      [body?.objects[object], body?.objects['*'], body?.systemPermissions],
      Object.entries(body?.fields ?? {}).filter(([key]) => key.startsWith(`${object}.`)),
      body?.rowLevelSecurity?.filter((rule) => rule.object === object || rule.object === '*') ?? [],
    ]);
    return printExact(before) !== printExact(after);
  }

  /** The other set is the same on both sides, since its own changes are listed under its name. */
  private sidesOf(position: string | undefined, together?: string): Sides {
    const key = JSON.stringify([position, together]);
    const { name, organizationId } = this.set;
    const [before, after] = this.catalogs;
    const names = together === undefined ? [name] : [name, together];
    const holder = { positions: position === undefined ? [] : [position] };
    const sides = this.sides.get(key) ?? [
      accessOfSets(before, organizationId, names, holder, (set) => (set === name ? before : after)),
      accessOfSets(after, organizationId, names, holder),
    ];
    this.sides.set(key, sides);
    return sides;
  }
}
