import { z } from 'zod';
import { GRANULARITIES } from '@metaledger/model';
import { json, optionalText } from '@metaledger/requests';

const rows = z.array(json);

const FigureColumn = z
  .object({
    name: z.string(),
    role: z.enum(['dimension', 'measure']),
    type: z.enum(['string', 'number', 'boolean', 'time']),
    label: optionalText,
    granularity: z.enum(GRANULARITIES).optional(),
    format: optionalText,
    currency: optionalText,
    percentScale: z.enum(['fraction', 'whole']).optional().describe('Whether 1 is the whole, or one percent of it'),
    builtinAggregate: optionalText.describe('The aggregate of a measure that has no label'),
  })
  .meta({ title: 'FigureColumn' });

export const Figures = z
  .object({
    rows,
    fields: z.array(FigureColumn),
    drillRawRows: rows.describe('For each row, the values behind its labels'),
    totals: z.array(z.object({ dimensions: z.array(z.string()), rows })).optional(),
    drillRawTotals: z.array(rows).optional(),
  })
  .meta({ title: 'Figures' });
export type Figures = z.infer<typeof Figures>;

const error = z.object({ code: z.string(), message: z.string() }).optional().describe('Why it has no rows');

export const WidgetFigures = Figures.extend({
  id: z.string(),
  ignoredFilters: z.array(z.string()).optional().describe("The dashboard's filters whose field its dataset lacks"),
  error,
}).meta({ title: 'WidgetFigures' });
export type WidgetFigures = z.infer<typeof WidgetFigures>;

export const DashboardFigures = z.object({ widgets: z.array(WidgetFigures) });
export type DashboardFigures = z.infer<typeof DashboardFigures>;

export const ReportFigures = Figures.extend({
  blocks: z
    .array(Figures.extend({ name: z.string(), label: optionalText, error }))
    .optional()
    .describe('A joined report has its rows here'),
});
export type ReportFigures = z.infer<typeof ReportFigures>;

const place = {
  dashboard: z.string(),
  widget: z.string(),
  organizationId: optionalText.describe("Set for a widget on an organization's own dashboard or dataset"),
};

export const MovedFigures = z.object({
  figures: z.array(
    z.object({
      ...place,
      title: optionalText,
      before: rows.nullable().describe('Null if the widget is new, or fails'),
      after: rows.nullable().describe('Null if the widget goes, or would fail'),
      fields: z.array(FigureColumn).describe('The columns of both sides'),
      errorBefore: error,
      errorAfter: error,
    }),
  ),
  unchecked: z
    .array(z.object({ ...place, reason: z.string() }))
    .describe('The widgets that may differ, and could not be compared'),
});
export type MovedFigures = z.infer<typeof MovedFigures>;
