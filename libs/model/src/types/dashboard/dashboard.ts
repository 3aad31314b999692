import { listAt, nameAt } from '@metaledger/json';
import { LIMITS } from '../../limits';
import { runFilter, runFilterOn } from '../../references/filters';
import { datasetMember, fieldName, filterableName, item, objectName, optionOf } from '../../references/names';
import {
  all,
  choose,
  each,
  guess,
  keys,
  ofDatasetAt,
  ofObjectAt,
  type Reader,
  warning,
  within,
} from '../../references/reader';
import type { MetadataType } from '../../schema/metadata-type';
import { chartAxes, chartMember } from '../dataset/chart';
import { orderRuns, selectionFilterRuns } from '../dataset/dataset-not-runnable';
import { dashboardFilter } from './dashboard-filter';
import { dashboardNotRunnable } from './dashboard-not-runnable';
import { type DashboardBody, dashboardSchema } from './dashboard-shape';

const widgetReferences = ofDatasetAt(
  'dataset',
  keys({
    dataset: item('dataset', 'widget-dataset-unknown'),
    dimensions: each(datasetMember('dimension', 'widget-dimension-unknown')),
    values: each(datasetMember('measure', 'widget-measure-unknown')),
    filter: within({ rule: 'widget-filter-field-unknown' }, all(runFilterOn(filterableName), selectionFilterRuns)),
    filterBindings: within({ rule: 'dashboard-filter-field-unknown', severity: 'warning' }, each(filterableName)),
    chartConfig: chartAxes,
    options: guess(keys({ sortBy: chartMember })),
    compareTo: keys({ dimension: chartMember }),
    requiresObject: guess(objectName),
  }),
);

const widgetOrder = ofDatasetAt(
  'dataset',
  choose((widget) => keys({ options: keys({ sortBy: orderRuns(listAt(widget, 'dimensions')) }) })),
);

const filterSource = keys({
  object: warning(objectName),
  optionsFrom: within(
    { rule: 'dashboard-filter-field-unknown' },
    ofObjectAt('object', keys({ object: objectName, 'valueField labelField': fieldName, filter: runFilter })),
  ),
});

const headerAction = keys({ actionUrl: guess(all(item('action'), item('flow'), item('page'))) });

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
  inspect: dashboardNotRunnable,
  references: all(
    keys({
      widgets: each(all(widgetReferences, widgetOrder)),
      globalFilters: each(filterSource),
      header: keys({ actions: each(headerAction) }),
    }),
    dashboardFilters,
  ),
};
