import { quote } from '@metaledger/json';
import {
  type Definition,
  type ExtensionBody,
  fieldsWhere,
  type Flaw,
  followPath,
  itemRef,
  type ObjectBody,
  objectNamed,
  partsIn,
  type Tenancy,
  tenancyOf,
} from '@metaledger/model';
import type { Viewpoint } from './viewpoint';

const RULE = 'out-of-reach';

/** Judges an organization's object or extension, which must not show the organization what it may not read. */
export const outOfReach = (view: Viewpoint, definition: Definition): Flaw[] =>
  definition.wellFormed
    ? [
        ...unreadable(view, definition),
        ...deletingUnoffered(view, definition),
        ...uniqueAcross(definition.body as ExtensionBody),
        ...withoutRoom(view, definition),
      ]
    : [];

function tenancyIn({ catalog, organizationId }: Viewpoint, name: string): Tenancy | undefined {
  const served = catalog.served(itemRef('object', name, organizationId));
  return served && tenancyOf(served.base.body, served.ref.organizationId);
}

/** Its fields and validations reach only divided and shared objects, through however many lookups. */
function unreadable(view: Viewpoint, { type, body, references }: Definition): Flaw[] {
  const extended = type.extends?.(body);
  const { bodyOf } = view;
  return references.flatMap((reference) => {
    const { path, target, need } = reference;
    if (target.type !== 'object' || reference.check !== undefined || !/^(fields|validations)\./.test(path)) return [];
    // A user field with no reference is never followed.
    if (/^fields\.\w+\.type$/.test(path)) return [];
    const hops = followPath(bodyOf, objectNamed(bodyOf, target.name), need?.name.split('.') ?? []);
    // The object at which a path starts has a reference of its own.
    const reached = need ? hops.slice(1).map(({ object }) => object.name) : [target.name];
    const isClosed = (name: string): boolean =>
      tenancyIn(view, name) === 'unstated' || !(offers(view, name, 'get') || offers(view, name, 'list'));
    const closed = reached.find((name) => name !== extended && isClosed(name));
    if (closed === undefined) return [];
    const message = `An organization may not read the records of ${quote(closed)}, so its fields and rules cannot refer to them.`;
    const hint = 'The environment can open that object to organizations, with "tenancy" and "enable".';
    return { rule: RULE, path, target: closed, message, hint };
  });
}

/** Whether the API lets an organization do that with the environment's object. */
function offers({ catalog }: Viewpoint, name: string, method: 'get' | 'list' | 'delete'): boolean {
  const { enable } = (catalog.served(itemRef('object', name))?.definition.usable ?? {}) as Partial<ObjectBody>;
  return enable?.apiEnabled !== false && (enable?.apiMethods?.includes(method) ?? true);
}

/** A cascade of its own would delete records that the organization may not. */
function deletingUnoffered(view: Viewpoint, { body }: Definition): Flaw[] {
  const { extend: name, fields = {} } = body as Partial<ExtensionBody>;
  if (name === undefined || offers(view, name, 'delete')) return [];
  const message = `The API does not delete records of ${quote(name)}, so an organization's field cannot cascade into them.`;
  return fieldsWhere(
    fields,
    ({ type, deleteBehavior }) => type === 'master_detail' || deleteBehavior === 'cascade',
  ).map(([field]) => ({ rule: RULE, path: `fields.${field}`, message, hint: 'Use a lookup that does not cascade.' }));
}

/** A clash would tell what another organization's records hold. */
function uniqueAcross({ fields = {}, indexes = [] }: ExtensionBody): Flaw[] {
  const places = [
    ...Object.entries(fields).map(([name, { unique }]) => ({ path: `fields.${name}.unique`, unique })),
    ...indexes.map(({ unique }, at) => ({ path: `indexes.${at}.unique`, unique })),
  ];
  const message = "An organization's values can be unique only among its own records.";
  return places.flatMap(({ path, unique }) =>
    unique === 'global' ? { rule: RULE, path, message, hint: 'Write true.' } : [],
  );
}

/** An organization's values are kept in its own rows, which only a divided, managed object has. */
function withoutRoom(view: Viewpoint, { type, body }: Definition): Flaw[] {
  const name = type.extends?.(body) ?? '';
  const [tenancy, about] = [tenancyIn(view, name), { path: 'extend', target: name }];
  if (tenancy === 'shared' && (partsIn(body, 'field').size > 0 || body.options !== undefined)) {
    const message = `All organizations share the records of ${quote(name)}, so none can give it fields or options.`;
    return [
      { rule: RULE, ...about, message, hint: 'Keep those fields in an object of your own, with a lookup to it.' },
    ];
  }
  if (tenancy === undefined || (tenancy === 'divided' && !view.bodyOf('object', name)?.external)) return [];
  const message = `An organization has no managed records of ${quote(name)}, so this extension is metadata only.`;
  const hint = 'It holds values once the object is managed, and has "tenancy": {"enabled": true}.';
  return [{ rule: 'metadata-only', severity: 'warning', ...about, message, hint }];
}
