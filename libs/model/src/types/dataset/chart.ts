import { listAt } from '@metaledger/json';
import { runFilterOn } from '../../references/filters';
import { datasetMember, filterableName, item } from '../../references/names';
import { all, choose, each, guess, keys, ofDatasetAt, oneOrMany, warning, within } from '../../references/reader';
import { orderRuns, selectionFilterRuns } from './dataset-not-runnable';

const dimension = datasetMember('dimension', 'chart-dimension-unknown');
const measure = datasetMember('measure', 'chart-measure-unknown');

/** A dimension or a measure that is only labelled, coloured or sorted by. */
export const chartMember = warning(datasetMember('member', 'chart-member-unknown'));

const axis = oneOrMany(all(chartMember, keys({ field: chartMember })));

export const chartAxes = keys({ 'xAxis yAxis': axis, series: guess(each(keys({ name: chartMember }))) });

/** The references of whatever plots a dataset: a list's chart, a report, a report's block, a page's chart. */
export const chartReferences = ofDatasetAt(
  'dataset',
  all(
    keys({
      dataset: item('dataset', 'chart-dataset-unknown'),
      'rows columns dimensions': each(dimension),
      values: each(measure),
      runtimeFilter: within(
        { rule: 'chart-filter-field-unknown' },
        all(runFilterOn(filterableName), selectionFilterRuns),
      ),
      order: each(keys({ by: chartMember })),
      chart: chartAxes,
    }),
    choose((plot) =>
      keys({
        order: each(
          keys({ by: orderRuns([...listAt(plot, 'rows'), ...listAt(plot, 'columns'), ...listAt(plot, 'dimensions')]) }),
        ),
      }),
    ),
    chartAxes,
  ),
);
