import { dotted } from '../json/json';
import type { Reference } from './metadata-type';
import { toItem, toMembers } from './references';

interface Chart {
  dataset?: string;
  rows?: string[];
  columns?: string[];
  dimensions?: string[];
  values?: string[];
}

/** The references of whatever plots a dataset: a list's chart, a report, a report's block. */
export const chartReferences = (chart: Chart, path: string): Reference[] => [
  ...toItem('dataset', chart.dataset, dotted(path, 'dataset'), 'chart-dataset-unknown'),
  ...(['rows', 'columns', 'dimensions'] as const).flatMap((key) =>
    toMembers(chart.dataset, 'dimension', chart[key], dotted(path, key), 'chart-dimension-unknown'),
  ),
  ...toMembers(chart.dataset, 'measure', chart.values, dotted(path, 'values'), 'chart-measure-unknown'),
];
