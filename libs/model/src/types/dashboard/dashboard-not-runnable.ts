import { quote } from '@metaledger/json';
import type { Flaw } from '../../findings/finding';
import { RANGE_NAMES } from '../../queries/date-ranges';
import { FIGURE_LIMITS } from '../dataset/selection';
import type { DashboardBody } from './dashboard-shape';
import { comparisonOf } from './widget-selection';

export function dashboardNotRunnable({ widgets, dateRange }: DashboardBody): Flaw[] {
  const flaws: Flaw[] = [];
  const report = (path: string, message: string, hint: string): void =>
    void flaws.push({ rule: 'dataset-not-runnable', path, message, hint });
  const { dimensions, measures, widgets: most } = FIGURE_LIMITS;
  const range = dateRange?.defaultRange;
  if (typeof range === 'string' && ![...RANGE_NAMES, 'all', 'custom'].includes(range))
    report(
      'dateRange.defaultRange',
      `There is no date range ${quote(range)}.`,
      `Use one of ${RANGE_NAMES.join(', ')}.`,
    );
  if (widgets.length > most) report('widgets', `A dashboard has ${most} widgets at most.`, 'Split it.');
  for (const [at, widget] of widgets.entries()) {
    if (!comparisonOf(widget).success)
      report(
        `widgets.${at}.compareTo`,
        'This comparison is not known.',
        'Write {"kind": "previousPeriod"} or {"kind": "previousYear"}.',
      );
    if ((widget.dimensions?.length ?? 0) > dimensions || widget.values.length > measures)
      report(`widgets.${at}`, `A widget has ${dimensions} dimensions and ${measures} measures at most.`, 'Split it.');
  }
  return flaws;
}
