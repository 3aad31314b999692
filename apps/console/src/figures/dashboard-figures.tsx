import type { CSSProperties, ReactNode } from 'react';
import { api } from '@metaledger/client';
import type { Json, WidgetFigures } from '../api/replies';
import { isJson, labelOf, objectIn, objectsIn, textIn, words } from '../format';
import { useScope } from '../state/scope';
import { useReply } from '../state/use-reply';
import { Card } from '../ui/layout';
import { Empty } from '../ui/states';
import { DashboardFilters, useChoices } from './dashboard-filters';
import { FigureCard } from './figure-card';
import { FigureFrame, type Subject, TIMEZONE } from './figure-frame';

const LEAST_REFRESH_SECONDS = 5;
const MOST = { columns: 48, row: 500, height: 24, seconds: 86_400 };

const TONES: Partial<Record<string, string>> = {
  blue: 'info',
  success: 'ok',
  warning: 'warning',
  orange: 'warning',
  danger: 'error',
  teal: 'accent',
  purple: 'series-4',
};

const within = (value: unknown, least: number, most: number): number | undefined =>
  typeof value === 'number' ? Math.min(most, Math.max(least, Math.round(value))) : undefined;

export function DashboardFigures({ name, body }: Subject): ReactNode {
  const { change } = useScope();
  const asked = {
    ...(name === undefined ? { dashboard: body } : { dashboardName: name }),
    ...useChoices(body),
    timezone: TIMEZONE,
  };
  const seconds = within(body.refreshIntervalSeconds || undefined, LEAST_REFRESH_SECONDS, MOST.seconds);
  const result = useReply(api.post('/analytics/dashboard/query', { query: { change }, body: asked }), {
    smooth: true,
    everyMs: seconds && seconds * 1000,
  });
  const columns = within(body.columns, 1, MOST.columns) ?? 12;
  const placeOf = ({ layout }: Json): number =>
    isJson(layout) ? Number(layout.y) * MOST.columns + Number(layout.x) : Number.MAX_VALUE;
  // A keyboard and a narrow screen go through them in the order in which they stand.
  const widgets = objectsIn(body.widgets).sort((one, other) => placeOf(one) - placeOf(other));
  return (
    <FigureFrame result={result} controls={<DashboardFilters dashboard={body} />}>
      {(reply) =>
        widgets.length === 0 ? (
          <Card>
            <Empty icon="catalog" title="No widgets" />
          </Card>
        ) : (
          <div className="widgets" style={{ '--columns': columns } as CSSProperties}>
            {widgets.map((widget, at) => {
              const figures = reply.widgets.find(({ id }) => id === widget.id);
              return figures && <Widget key={`${figures.id}/${at}`} {...{ widget, figures, columns }} />;
            })}
          </div>
        )
      }
    </FigureFrame>
  );
}

function Widget({ widget, figures, columns }: { widget: Json; figures: WidgetFigures; columns: number }): ReactNode {
  const kind = textIn(widget.type) ?? 'metric';
  const { x, y, w, h } = objectIn(widget.layout);
  const isNumber = [widget.dimensions ?? []].flat().length === 0;
  const left = within(x, 0, columns - 1);
  const width = within(w, 1, columns - (left ?? 0)) ?? Math.ceil(columns / (isNumber ? 4 : 2));
  const from = (start: number | undefined): string | number => (start === undefined ? 'auto' : start + 1);
  const tone = TONES[textIn(widget.colorVariant) ?? ''];
  const style = {
    '--across': `${from(left)} / span ${width}`,
    '--from': from(within(y, 0, MOST.row)),
    '--height': within(h, 1, MOST.height) ?? (isNumber ? 2 : 5),
    '--figure': typeof tone === 'string' ? `var(--${tone})` : undefined,
  };
  const ignored = figures.ignoredFilters?.map((name) => (name === 'dateRange' ? 'the period' : words(name)));
  return (
    <div className="widget" style={style as CSSProperties}>
      <FigureCard
        title={labelOf(widget.title) ?? words(figures.id)}
        {...{ kind, figures }}
        config={isJson(widget.chartConfig) ? widget.chartConfig : undefined}
        options={isJson(widget.options) ? widget.options : undefined}
        note={[labelOf(widget.description), ignored && `Not filtered by ${ignored.join(' or ')}.`]
          .filter(Boolean)
          .join(' ')}
      />
    </div>
  );
}
