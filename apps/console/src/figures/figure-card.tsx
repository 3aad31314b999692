import { lazy, type ReactNode, Suspense, useMemo, useState } from 'react';
import type { FigureColumn, Figures, Json, WidgetFigures } from '../api/replies';
import { forConsole } from '../ui/hints';
import { Card } from '../ui/layout';
import { Loading, Notice } from '../ui/states';
import { FigureTable, PivotTable } from './figure-table';
import { COMPARED, dimensionsOf, figureText, headingOf, isEarlier, measuresOf, withFormat } from './figure-text';
import { plotted } from './series';

// The chart library is larger than the rest of the console, so it is fetched on first use.
const Chart = lazy(() => import('./chart'));

const NOTHING: Json = {};

interface FigureCardProps {
  title: string;
  /** A widget's type. */
  kind: string;
  figures: Figures & Pick<WidgetFigures, 'error'>;
  config?: Json;
  options?: Json;
  /** How many dimensions of a pivot table are its columns. */
  across?: number;
  note?: string;
}

export function FigureCard({
  title,
  kind,
  figures: given,
  config = NOTHING,
  options = NOTHING,
  across = 1,
  note,
}: FigureCardProps): ReactNode {
  const [asTable, setAsTable] = useState(false);
  const { figures, drawing } = useMemo(() => {
    const formatted = { ...given, fields: given.fields.map((column) => withFormat(column, options)) };
    const points = plotted(kind, formatted);
    return {
      figures: formatted,
      drawing: points && { ...points, kind, config, isOrdered: 'stageOrder' in options || 'sortBy' in options },
    };
  }, [given, kind, config, options]);
  const isDrawn = drawing !== undefined && figures.rows.length > 0;

  function content(): ReactNode {
    if (figures.error)
      return (
        <Notice tone="warning" title="No figures">
          {forConsole(figures.error.message)}
        </Notice>
      );
    if (figures.rows.length === 0) return <p className="padded muted">No records match.</p>;
    if (isDrawn && !asTable)
      return (
        <Suspense fallback={<Loading />}>
          <Chart label={title} drawing={drawing} />
        </Suspense>
      );
    if (kind === 'pivot') return <PivotTable label={title} {...{ figures, across }} />;
    if (kind === 'table' || dimensionsOf(figures).length > 0) return <FigureTable label={title} figures={figures} />;
    return <Metrics columns={measuresOf(figures).filter((column) => !isEarlier(column))} row={figures.rows[0] ?? {}} />;
  }

  return (
    <Card
      title={title}
      aside={
        isDrawn && (
          <button
            type="button"
            className="link detail"
            aria-label={`${title} as a table`}
            aria-pressed={asTable}
            onClick={() => setAsTable(!asTable)}
          >
            Table
          </button>
        )
      }
    >
      {content()}
      {note && <p className="figure-note">{note}</p>}
    </Card>
  );
}

const CHANGE = new Intl.NumberFormat(undefined, {
  style: 'percent',
  signDisplay: 'exceptZero',
  maximumFractionDigits: 1,
});

function Metrics({ columns, row }: { columns: FigureColumn[]; row: Json }): ReactNode {
  return (
    <div className="metrics">
      {columns.map((column) => {
        const [now, earlier] = [row[column.name], row[column.name + COMPARED]];
        const change = now === null ? NaN : (Number(now) - Number(earlier)) / Math.abs(Number(earlier));
        return (
          <p key={column.name}>
            {columns.length > 1 && <span className="muted detail">{headingOf(column)}</span>}
            <strong>{figureText(column, now)}</strong>
            {earlier !== undefined && (
              <span className="muted detail">
                {Number.isFinite(change) && `${CHANGE.format(change)} from `}
                {figureText(column, earlier)} earlier
              </span>
            )}
          </p>
        );
      })}
    </div>
  );
}
