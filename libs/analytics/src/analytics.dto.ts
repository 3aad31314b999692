import { z } from 'zod';
import { IsText } from '@metaledger/http/dto';
import { dateRangeSchema, selectionSchema } from '@metaledger/model';
import { json } from '@metaledger/requests';

export class PreviewQuery {
  @IsText("Runs this change's definitions over the live records") change?: string;
}

export class FiguresQuery {
  @IsText('Where days begin and end, such as `Europe/Oslo` or `+02:00`. UTC by default') timezone?: string;
}

const name = z.string().optional();
const inline = json.optional().describe('A definition to run in place of a served one');
const timezone = z.string().optional();

export const DatasetQuery = z.strictObject({ datasetName: name, dataset: inline, selection: selectionSchema });
export type DatasetQuery = z.infer<typeof DatasetQuery>;

export const DashboardQuery = z.strictObject({
  dashboardName: name,
  dashboard: inline,
  filters: json.optional().describe('The values of global filters, by their names. A null clears one'),
  dateRange: dateRangeSchema.nullish().describe('Takes the place of the default range. `all` or null clears it'),
  timezone,
});
export type DashboardQuery = z.infer<typeof DashboardQuery>;

export const ReportQuery = z.strictObject({
  reportName: name,
  report: inline,
  runtimeFilter: z.unknown().optional(),
  timezone,
});
export type ReportQuery = z.infer<typeof ReportQuery>;
