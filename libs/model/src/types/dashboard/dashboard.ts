import { z } from 'zod';
import { isObject, nameAt, valueAt } from '@metaledger/json';
import { LIMITS } from '../../limits';
import { runFilter } from '../../references/filters';
import { datasetMember, fieldName, filterableName, item, objectName, optionOf } from '../../references/names';
import { all, each, guess, keys, ofDatasetAt, ofObjectAt, type Reader, warning, within } from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { anyValue, closed, itemShape, maybe, open, snake, text } from '../../schema/shapes';
import { chartAxes, chartMember } from '../dataset/chart';
import { granularity } from '../dataset/dataset-shape';

const widget = closed(
  {
    id: snake,
    dataset: snake,
    values: z.array(z.string()).min(1),
    // prettier-ignore
    type: maybe.oneOf(
      'metric', 'bar', 'horizontal-bar', 'column', 'line', 'area', 'pie', 'donut', 'funnel', 'scatter', 'treemap',
      'sankey', 'combo', 'gauge', 'solid-gauge', 'kpi', 'bullet', 'radar', 'table', 'pivot',
    ),
    title: maybe.text,
    dimensions: maybe.strings,
    filter: maybe.object,
    layout: closed({ x: z.number(), y: z.number(), w: z.number(), h: z.number() }).optional(),
    chartConfig: open({ type: z.string() }).optional(),
    options: open({
      sortBy: maybe.string,
      sortOrder: maybe.oneOf('asc', 'desc'),
      limit: maybe.count,
      dateGranularity: granularity,
      stageOrder: maybe.array,
    }).optional(),
  },
  'description colorVariant compareTo filterBindings suppressWarnings requiresObject requiresService',
);

const globalFilter = closed(
  {
    field: z.string(),
    options: z.array(closed({ value: anyValue, label: text })).optional(),
    optionsFrom: closed({ object: z.string(), valueField: z.string(), labelField: z.string() }, 'filter').optional(),
  },
  'name object label type defaultValue scope targetWidgets',
);

const dashboardSchema = itemShape({
  name: snake,
  label: text,
  widgets: z.array(widget),
  columns: maybe.number,
  gap: maybe.number,
  refreshIntervalSeconds: maybe.number,
  header: closed({
    showTitle: maybe.boolean,
    showDescription: maybe.boolean,
    actions: z.array(closed({ label: text, actionUrl: z.string() }, 'actionType icon')).optional(),
  }).optional(),
  dateRange: closed({ field: maybe.string }, 'defaultRange allowCustomRange').optional(),
  globalFilters: z.array(globalFilter).optional(),
});

export type DashboardBody = z.infer<typeof dashboardSchema>;

const widgetReferences = ofDatasetAt(
  'dataset',
  keys({
    dataset: item('dataset', 'widget-dataset-unknown'),
    dimensions: each(datasetMember('dimension', 'widget-dimension-unknown')),
    values: each(datasetMember('measure', 'widget-measure-unknown')),
    filter: within({ rule: 'widget-filter-field-unknown' }, runFilter),
    filterBindings: within({ rule: 'dashboard-filter-field-unknown', severity: 'warning' }, each(filterableName)),
    chartConfig: chartAxes,
    options: guess(keys({ sortBy: chartMember })),
    compareTo: keys({ dimension: chartMember }),
    requiresObject: guess(objectName),
  }),
);

const filterSource = keys({
  object: warning(objectName),
  optionsFrom: within(
    { rule: 'dashboard-filter-field-unknown' },
    ofObjectAt('object', keys({ object: objectName, 'valueField labelField': fieldName, filter: runFilter })),
  ),
});

const headerAction = keys({ actionUrl: guess(all(item('action'), item('flow'), item('page'))) });

const listAt = (value: unknown, key: string): unknown[] => [valueAt(value, key) ?? []].flat();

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

const dashboardFilters: Reader = (dashboard) => {
  const widgets = listAt(dashboard.value, 'widgets').slice(0, MOST_FILTERED);
  const onWidgets: Reader = (place) => {
    const { value, key } = place;
    const reached = widgets.filter(dashboardFilter(key, value).reaches);
    const read = keys({
      field: filterableName,
      options: guess(each(keys({ value: optionOf(nameAt(value, 'field')) }))),
    });
    if (place.found.references.length > LIMITS.countedFindings) return;
    for (const dataset of new Set(reached.map((widget) => nameAt(widget, 'dataset'))))
      within({ dataset, rule: 'dashboard-filter-field-unknown', severity: 'warning' }, read)(place);
  };
  keys({ dateRange: onWidgets, globalFilters: each(onWidgets) })(dashboard);
};

/** Each filter meets each widget, so the work is bounded. */
export const MOST_FILTERED = 100;

export const dashboardType: MetadataType<DashboardBody> = {
  name: 'dashboard',
  schema: dashboardSchema,
  perOrganization: true,
  references: all(
    keys({
      widgets: each(widgetReferences),
      globalFilters: each(filterSource),
      header: keys({ actions: each(headerAction) }),
    }),
    dashboardFilters,
  ),
};
