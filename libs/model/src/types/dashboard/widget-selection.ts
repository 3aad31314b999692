import { z } from 'zod';
import { didYouMean, isObject, nameAt, own, quote } from '@metaledger/json';
import { Refusal } from '../../findings/refusal';
import { dateRangeSchema, type WrittenRange } from '../../queries/date-ranges';
import { compareToSchema, type DatasetSelection } from '../dataset/selection';
import { type DashboardFilter, dashboardFilter } from './dashboard-filter';
import type { DashboardBody, Widget } from './dashboard-shape';

/** What a viewer has chosen on a dashboard. A filter that is left out has its default, and null or `all` clears one. */
export interface DashboardChoices {
  filters?: Readonly<Record<string, unknown>>;
  dateRange?: WrittenRange | null;
  timezone?: string;
}

/** One of a dashboard's filters, with the value that it has now. */
export interface ChosenFilter extends DashboardFilter {
  value: unknown;
  type?: string;
}

const DATE_RANGE = 'dateRange';

const isCleared = (value: unknown): boolean => (value ?? '') === '' || (Array.isArray(value) && value.length === 0);

export function chosenFilters(dashboard: DashboardBody, { filters = {}, dateRange }: DashboardChoices): ChosenFilter[] {
  const declared = (dashboard.globalFilters ?? []).map((filter): ChosenFilter => {
    const known = dashboardFilter('', filter);
    return {
      ...known,
      type: nameAt(filter, 'type'),
      value: Object.hasOwn(filters, known.name) ? filters[known.name] : filter.defaultValue,
    };
  });
  const names = declared.map(({ name }) => name);
  const stray = Object.keys(filters).find((name) => !names.includes(name));
  if (stray !== undefined)
    throw new Refusal(
      'INVALID_REQUEST',
      `The dashboard ${quote(dashboard.name)} has no filter ${quote(stray)}.${didYouMean(stray, names)}`,
    );
  const range = dateRange === undefined ? dashboard.dateRange?.defaultRange : dateRange;
  const ofDates = dashboardFilter(DATE_RANGE, { field: dashboard.dateRange?.field ?? 'created_at' });
  return [{ ...ofDates, type: 'date', value: range }, ...declared].filter(
    ({ type, value }) => !isCleared(value) && !(type === 'date' && (value === 'all' || value === 'custom')),
  );
}

/** `has` says whether the widget's dataset has a dimension or a field. A filter on what it lacks is listed in `ignored`. */
export function widgetSelection(
  widget: Widget,
  filters: readonly ChosenFilter[],
  has: (name: string) => boolean,
): { selection: DatasetSelection; ignored: string[] } {
  const {
    values,
    dimensions = [],
    filter,
    options: { sortBy, sortOrder = 'asc', limit, dateGranularity, stageOrder } = {},
  } = widget;
  const [terms, timeDimensions, ignored] = [
    filter ? [filter] : [],
    [] as NonNullable<DatasetSelection['timeDimensions']>,
    [] as string[],
  ];
  for (const { name, field, reaches, type, value } of filters) {
    const bound = isObject(widget.filterBindings) ? own(widget.filterBindings, name) : undefined;
    const target = typeof bound === 'string' ? bound : bound === true || reaches(widget) ? field : undefined;
    if (target === undefined) continue;
    const range = type === 'date' ? dateRangeSchema.safeParse(value).data : undefined;
    if (!has(target)) ignored.push(name);
    else if (range !== undefined) timeDimensions.push({ dimension: target, dateRange: range });
    else
      terms.push({
        [target]: Array.isArray(value)
          ? { $in: value }
          : type === 'text' && typeof value === 'string'
            ? { $icontains: value }
            : value,
      });
  }
  const selection = {
    measures: values,
    dimensions,
    runtimeFilter: { $and: terms },
    timeDimensions,
    dateGranularity,
    order: sortBy === undefined ? undefined : { [sortBy]: sortOrder },
    limit: limit === 0 ? undefined : limit,
    compareTo: comparisonOf(widget).data,
    totals:
      widget.type === 'pivot' && dimensions.length > 1
        ? { groupings: [dimensions.slice(0, -1), dimensions.slice(-1), []] }
        : undefined,
    stageOrder,
    isComparisonOptional: true,
  };
  return { selection, ignored };
}

/** It may be only the kind. */
export const comparisonOf = ({ compareTo }: Widget): z.ZodSafeParseResult<DatasetSelection['compareTo']> =>
  compareToSchema.optional().safeParse(typeof compareTo === 'string' ? { kind: compareTo } : (compareTo ?? undefined));
