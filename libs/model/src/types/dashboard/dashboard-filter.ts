import { isObject, listAt, nameAt, valueAt } from '@metaledger/json';

export interface DashboardFilter {
  name: string;
  field: string;
  reaches: (widget: unknown) => boolean;
}

/** A dashboard's filter reaches the dataset of each widget, unless the widget binds it to another field or to none. */
export function dashboardFilter(key: string, filter: unknown): DashboardFilter {
  const field = nameAt(filter, 'field') ?? '';
  const name = key === 'dateRange' ? key : (nameAt(filter, 'name') ?? field);
  const only = listAt(filter, 'targetWidgets');
  const reaches = (widget: unknown): boolean => {
    const bindings = valueAt(widget, 'filterBindings');
    const isBound = isObject(bindings) && Object.hasOwn(bindings, name);
    return !isBound && (only.length === 0 || only.includes(nameAt(widget, 'id')));
  };
  return { name, field, reaches };
}
