import { z } from 'zod';
import { anyValue, closed, itemShape, maybe, open, snake, text } from '../../schema/shapes';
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

export const dashboardSchema = itemShape({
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

export type Widget = z.infer<typeof widget>;
