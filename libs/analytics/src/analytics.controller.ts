import { Get, Post } from '@nestjs/common';
import { z } from 'zod';
import {
  ApiController,
  ApiErrors,
  bytesBody,
  type Call,
  Input,
  Operation,
  type Path,
  Requires,
  Returns,
} from '@metaledger/http';
import { byApi, FIND_ERRORS } from '@metaledger/records';
import { DashboardQuery, DatasetQuery, FiguresQuery, PreviewQuery, ReportQuery } from './analytics.dto';
import * as Replies from './analytics.replies';
import { AnalyticsService } from './analytics.service';

const ERRORS = [...FIND_ERRORS, 'QUERY_TIMEOUT', 'INVALID_METADATA'] as const;

const input = (shape: z.ZodType, example: object): ParameterDecorator =>
  Input({ query: PreviewQuery, body: bytesBody(shape, 'command', example) });

const NOTES = {
  name: 'notes',
  label: 'Notes',
  object: 'note',
  dimensions: [],
  measures: [{ name: 'notes', aggregate: 'count' }],
};

@ApiController('Analytics')
export class AnalyticsController {
  constructor(private readonly analytics: AnalyticsService) {}

  @Post('analytics/dataset/query')
  @Operation('queryDataset', "A dataset's measures, by some of its dimensions")
  @Requires('read-records')
  @Returns(Replies.Figures)
  @ApiErrors(...ERRORS)
  dataset(
    @input(DatasetQuery, { dataset: NOTES, selection: { measures: ['notes'] } })
    { caller, request, body }: Call<PreviewQuery, Buffer>,
  ): Promise<Replies.Figures> {
    return this.analytics.dataset(caller, body, byApi(request));
  }

  @Post('analytics/dashboard/query')
  @Operation('queryDashboard', 'The figures of every widget of a dashboard')
  @Requires('read-records')
  @Returns(Replies.DashboardFigures)
  @ApiErrors(...ERRORS)
  dashboard(
    @input(DashboardQuery, { dashboardName: 'overview', dateRange: 'this_year' })
    { caller, request, body }: Call<PreviewQuery, Buffer>,
  ): Promise<Replies.DashboardFigures> {
    return this.analytics.dashboard(caller, body, byApi(request));
  }

  @Post('analytics/report/query')
  @Operation('queryReport', 'The figures of a report, with its totals')
  @Requires('read-records')
  @Returns(Replies.ReportFigures)
  @ApiErrors(...ERRORS)
  report(
    @input(ReportQuery, { reportName: 'summary' }) { caller, request, body }: Call<PreviewQuery, Buffer>,
  ): Promise<Replies.ReportFigures> {
    return this.analytics.report(caller, body, byApi(request));
  }

  @Get('changes/:change/figures')
  @Operation('getChangeFigures', 'The figures on dashboards that a change would move')
  @Requires('read-records')
  @Returns(Replies.MovedFigures)
  @ApiErrors('RESOURCE_NOT_FOUND', 'RESOURCE_CONFLICT')
  moved(
    @Input({ query: FiguresQuery }) { caller, request }: Call<Path<'change'> & FiguresQuery>,
  ): Promise<Replies.MovedFigures> {
    return this.analytics.moved(caller, byApi(request));
  }
}
