import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, demand, mergeOf, previewOf, requireOpen } from '@metaledger/catalog';
import { CatalogReader, LiveCatalog } from '@metaledger/ledger';
import {
  assertPlainJson,
  chosenFilters,
  type DashboardChoices,
  dateRangeOf,
  FIGURE_LIMITS,
  NotQueryable,
  type Plot,
  plotsOf,
  Refusal,
} from '@metaledger/model';
import { Clock, Pacer } from '@metaledger/platform';
import { Allowance, LoadedStores, parseRequest, type RecordOptions, tenantOf, zoneOf } from '@metaledger/records';
import { changeIdOf, type ChangeName, ownExactJson, scopeOf } from '@metaledger/requests';
import { DashboardQuery, DatasetQuery, ReportQuery } from './analytics.dto';
import type * as Replies from './analytics.replies';
import { FigureSource, orFailure, type SourceIn } from './figure-source';
import { movedFigures } from './moved-figures';

export interface AnalyticsOptions extends Pick<RecordOptions, 'organizationId' | 'usesApi'> {
  /** Runs this change's definitions over the live records. */
  change?: string;
}

/** Runs datasets, dashboards and reports over the records that the caller may read. */
@Injectable()
export class AnalyticsService {
  constructor(
    private readonly live: LiveCatalog,
    private readonly catalogs: CatalogReader,
    private readonly stores: LoadedStores,
    private readonly clock: Clock,
  ) {}

  /** Each query is an object, or its JSON as bytes. */
  async dataset(
    caller: Caller,
    query: DatasetQuery | Buffer,
    options: AnalyticsOptions = {},
  ): Promise<Replies.Figures> {
    const source = await this.open(caller, options);
    const { datasetName, dataset, selection } = parsed(DatasetQuery, query);
    return source.run(source.require('dataset', datasetName, dataset), selection);
  }

  async dashboard(
    caller: Caller,
    query: DashboardQuery | Buffer,
    options: AnalyticsOptions = {},
  ): Promise<Replies.DashboardFigures> {
    const source = await this.open(caller, options);
    const { dashboardName, dashboard: inline, ...choices } = parsed(DashboardQuery, query);
    const dashboard = source.require('dashboard', dashboardName, inline);
    const filters = chosenFilters(dashboard, choices);
    this.assertChoices(choices);
    return {
      widgets: await Promise.all(
        fewOf(dashboard.widgets, 'widgets').map((widget) => source.widget(widget, filters, choices.timezone)),
      ),
    };
  }

  async report(
    caller: Caller,
    query: ReportQuery | Buffer,
    options: AnalyticsOptions = {},
  ): Promise<Replies.ReportFigures> {
    const source = await this.open(caller, options);
    const { reportName, report: inline, runtimeFilter, timezone } = parsed(ReportQuery, query);
    const report = source.require('report', reportName, inline);
    const plots = fewOf(plotsOf(report, runtimeFilter), 'blocks');
    this.assertChoices({ timezone });
    if (report.type !== 'joined') return source.plot(plots[0] as Plot, timezone);
    const blocks = plots.map(async (plot) => ({
      name: plot.name,
      label: plot.label,
      ...(await orFailure(() => source.plot(plot, timezone))),
    }));
    return { rows: [], fields: [], drillRawRows: [], blocks: await Promise.all(blocks) };
  }

  /** The side before the change already has its renames, which move no figure. */
  async moved(
    caller: Caller,
    request: AnalyticsOptions & ChangeName & { timezone?: string },
  ): Promise<Replies.MovedFigures> {
    demand(caller, 'history');
    const sourceIn = await this.sources(caller, request);
    this.assertChoices(request);
    await this.live.sync();
    const [{ catalog }, pacer] = [this.live, new Pacer()];
    const change = requireOpen(catalog, changeIdOf(caller, request)).copy();
    const merge = await pacer.run(mergeOf(catalog, change));
    const sides = [merge.renamed.after, await pacer.run(previewOf(change, merge))] as const;
    return movedFigures(sides, sourceIn, scopeOf(caller, request), request.timezone);
  }

  private async open(caller: Caller, options: AnalyticsOptions): Promise<FigureSource> {
    const { change, organizationId } = options;
    const sourceIn = await this.sources(caller, options);
    return sourceIn(await this.catalogs.at(caller, { change, organizationId }, {}));
  }

  /** All the figures of one request share a moment and an allowance. */
  private async sources(caller: Caller, options: AnalyticsOptions): Promise<SourceIn> {
    const asked = tenantOf(caller, 'read-records', options);
    const stores = await this.stores.get();
    const [asker, allowance] = [
      { name: caller.name, now: this.clock.now(), usesApi: options.usesApi },
      new Allowance(),
    ];
    return (catalog, organizationId) => {
      const tenant = organizationId === undefined ? asked : tenantOf(caller, 'read-records', { organizationId });
      return new FigureSource(catalog, tenant.organizationId, (timezone) =>
        stores.figures(tenant, caller, { ...asker, timezone: zoneOf(timezone) }, catalog, allowance),
      );
    };
  }

  /** What the request itself has wrong is refused, and is not left to each widget. */
  private assertChoices({ timezone, dateRange }: DashboardChoices): void {
    const setting = {
      now: this.clock.now(),
      timezone: zoneOf(timezone),
      columns: 'managed',
      objectNamed: () => undefined,
    } as const;
    try {
      if (dateRange && dateRange !== 'all') dateRangeOf(dateRange, setting);
    } catch (error) {
      throw error instanceof NotQueryable ? new Refusal('INVALID_REQUEST', error.message) : error;
    }
  }
}

function parsed<Shape extends z.ZodType>(shape: Shape, query: unknown): z.infer<Shape> {
  const value = ownExactJson(query);
  assertPlainJson(value, 'The body');
  return parseRequest(shape, value);
}

function fewOf<Part>(parts: readonly Part[], what: string): readonly Part[] {
  if (parts.length <= FIGURE_LIMITS.widgets) return parts;
  throw new Refusal('INVALID_REQUEST', `One request runs ${FIGURE_LIMITS.widgets} ${what} at most.`);
}
