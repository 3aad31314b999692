import { isObject, type JsonObject, nameAt, own, without } from '@metaledger/json';
import {
  containerObject,
  type DashboardBody,
  type DashboardFilter,
  dashboardFilter,
  datasourceOf,
  type Definition,
  firstNameOf,
  isContainer,
  isManaged,
  itemRef,
  MOST_FILTERED,
  type ObjectBody,
} from '@metaledger/model';
import type { Viewpoint } from '../findings/viewpoint';
import type { NewNames } from '../identity/renames';
import { placementOf } from '../identity/storage';
import { mentionsIn, respelt } from './mentions';
import type { Pin } from './pins';
import { withKeys } from './rewrite';

/** One body in the midst of a rename. `after` has its new names already. */
export interface Rewriting {
  readonly original: Definition;
  readonly before: JsonObject;
  readonly after: JsonObject;
  readonly view: Viewpoint;
  readonly renames: NewNames;
}

type Defaults = (rewriting: Rewriting) => { body: JsonObject; pins: Pin[] };

/** An external object keeps its table, and each of its fields its column. */
const externalObject: Defaults = ({ original, before, after, view, renames }) => {
  const object = before as ObjectBody;
  const datasource = view.bodyOf('datasource', datasourceOf(object));
  if (!object.external && (!datasource || isManaged(datasource))) return { body: after, pins: [] };

  const { table, columns } = placementOf(view.catalog, object);
  const parts = renames.partsOf(itemRef('object', object.name), original);
  const names = new Map(parts.map(({ from, to }) => [from, to]));
  const isField = (name: string): boolean => Object.hasOwn(object.fields, name);
  const mapped = Object.entries(object.external?.columnMap ?? {});
  // A map may also be written the other way round, from a field to its column.
  const columnMap = mapped.map(([left, right]): [string, string] =>
    isField(right) ? [left, names.get(right) ?? right] : [names.get(left) ?? left, right],
  );
  const pins = parts.flatMap(({ from, to }): Pin[] => {
    const column = mapped.find(([, field]) => field === from)?.[0];
    if (column === undefined && mapped.some(([field]) => field === from)) return [];
    const remote = column ?? firstNameOf(own(columns, from) ?? from);
    return [{ path: ['external', 'columnMap', remote], value: to, byDefault: remote }];
  });
  if (after.name !== object.name) {
    const value = object.external?.remoteName ?? firstNameOf(table);
    pins.push({ path: ['external', 'remoteName'], value, byDefault: after.name });
  }
  const external = { ...object.external, columnMap: Object.fromEntries(columnMap) };
  return { body: mapped.length > 0 ? { ...after, external } : after, pins };
};

/** A container that names no object is about the one whose name it has. */
const viewContainer: Defaults = ({ before, after, view, renames }) => {
  if (!isContainer(before)) return { body: after, pins: [] };
  const object = containerObject(before) ?? before.name;
  const value = renames.nameOf(itemRef('object', object, view.organizationId)) ?? object;
  const byDefault = containerObject(without(after, ['object'])) ?? after.name;
  return { body: after, pins: [{ path: ['object'], value, byDefault }] };
};

/** A filter's field stands for one in each widget's dataset. Where only some are renamed, their widgets get bindings. */
const dashboardFilters: Defaults = ({ before, after, view, renames }) => {
  const [was, is] = [filtersOf(before), filtersOf(after)];
  const names = new Map(was.map(({ name }, at) => [name, is[at]?.name ?? name]));
  const widgets = (after as DashboardBody).widgets.map((widget) =>
    isObject(widget.filterBindings)
      ? { ...widget, filterBindings: withKeys(Object.entries(widget.filterBindings), (key) => names.get(key) ?? key) }
      : widget,
  );
  const pins = is.flatMap((filter, at) =>
    (before as DashboardBody).widgets.slice(0, MOST_FILTERED).flatMap((widget, position): Pin[] => {
      const bindings = widgets[position]?.filterBindings;
      const pin = { path: ['widgets', String(position), 'filterBindings', filter.name], byDefault: filter.field };
      if (isObject(bindings) && Object.hasOwn(bindings, filter.name)) return [{ ...pin, value: bindings[filter.name] }];
      if (filter.field !== was[at]?.field || !filter.reaches(widget)) return [];
      const need = { kind: 'filterable', name: filter.field } as const;
      const reference = { path: '', rule: '', target: { type: 'dataset', name: widget.dataset }, need };
      const value = respelt(filter.field, mentionsIn(view, renames, reference));
      return value === filter.field ? [] : [{ ...pin, value }];
    }),
  );
  return { body: { ...after, widgets }, pins };
};

const filtersOf = ({ dateRange, globalFilters = [] }: Partial<DashboardBody>): DashboardFilter[] => [
  dashboardFilter('dateRange', dateRange),
  ...globalFilters.slice(0, MOST_FILTERED).map((one) => dashboardFilter('', one)),
];

/** A seed that names no key goes by the field `name`. */
const seedKey: Defaults = ({ before, after, view, renames }) => {
  const need = { kind: 'field', name: 'name' } as const;
  const reference = { path: '', rule: '', target: { type: 'object', name: nameAt(before, 'object') ?? '' }, need };
  const value =
    before.externalId === undefined ? respelt('name', mentionsIn(view, renames, reference)) : after.externalId;
  return { body: after, pins: [{ path: ['externalId'], value, byDefault: 'name' }] };
};

/** For each type in which a name is also a default, what keeps its meaning. They are given well-formed bodies. */
export const DEFAULTS: Readonly<Record<string, Defaults>> = {
  object: externalObject,
  view: viewContainer,
  dashboard: dashboardFilters,
  seed: seedKey,
};
