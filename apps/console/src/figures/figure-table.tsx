import type { ReactNode } from 'react';
import type { FigureColumn, Figures, Json } from '../api/replies';
import { Paged } from '../ui/paging';
import { dimensionsOf, figureText, headingOf, measuresOf } from './figure-text';

const PAGE_SIZE = 50;
const MOST_COLUMNS = 60;

interface Line {
  cells: string[];
  className?: string;
}

interface GridProps {
  label: string;
  headings: string[];
  /** How many columns name a row. The rest hold its figures. */
  naming: number;
  lines: Line[];
  totals?: string[];
}

function Grid({ label, headings, naming, lines, totals }: GridProps): ReactNode {
  const classAt = (at: number): string | undefined => (at < naming ? undefined : 'figure');
  const row = ({ cells, className }: Line, key: number): ReactNode => (
    <tr key={key} className={className}>
      {cells.map((cell, at) => (
        <td key={at} className={classAt(at)}>
          {cell}
        </td>
      ))}
    </tr>
  );
  return (
    <Paged rows={lines} size={PAGE_SIZE}>
      {(shown) => (
        <div className="scroller" role="group" aria-label={label} tabIndex={0}>
          <table>
            <thead>
              <tr>
                {headings.map((heading, at) => (
                  <th key={at} scope="col" className={classAt(at)}>
                    {heading}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>{shown.map(row)}</tbody>
            {totals && <tfoot>{row({ cells: totals }, 0)}</tfoot>}
          </table>
        </div>
      )}
    </Paged>
  );
}

const textsOf = (columns: FigureColumn[], row: Json = {}): string[] =>
  columns.map((column) => figureText(column, row[column.name]));

/** The rows of the totals by just these dimensions, each with the raw values that tell it from a namesake. */
function totalsBy(
  { totals = [], drillRawTotals }: Partial<Figures>,
  columns: FigureColumn[],
): { row: Json; raw: Json }[] {
  const at = totals.findIndex(({ dimensions }) => dimensions.join() === columns.map(({ name }) => name).join());
  return totals[at]?.rows.map((row, index) => ({ row, raw: drillRawTotals?.[at]?.[index] ?? row })) ?? [];
}

const totalLabel = (width: number): string[] => Array.from({ length: width }, (_, at) => (at === 0 ? 'Total' : ''));

interface TableProps {
  label: string;
  figures: Pick<Figures, 'fields' | 'rows' | 'totals'>;
  classOf?: (row: Json) => string | undefined;
}

export function FigureTable({ label, figures, classOf }: TableProps): ReactNode {
  const { fields, rows } = figures;
  const naming = dimensionsOf(figures).length;
  const [total] = naming > 0 ? totalsBy(figures, []) : [];
  return (
    <Grid
      {...{ label, naming }}
      headings={fields.map(headingOf)}
      lines={rows.map((row) => ({ cells: textsOf(fields, row), className: classOf?.(row) }))}
      totals={total && [...totalLabel(naming), ...textsOf(measuresOf(figures), total.row)]}
    />
  );
}

/** The last `across` dimensions become columns. A result that has no totals for that, or is too wide, stays a list. */
export function PivotTable({ label, figures, across }: { label: string; figures: Figures; across: number }): ReactNode {
  const [dimensions, measures] = [dimensionsOf(figures), measuresOf(figures)];
  const [down, along] = [dimensions.slice(0, -across), dimensions.slice(-across)];
  const keyOf = (columns: FigureColumn[], raw: Json = {}): string =>
    JSON.stringify(columns.map(({ name }) => raw[name]));
  const cells = new Map(figures.rows.map((row, at) => [keyOf(dimensions, figures.drillRawRows[at]), row]));
  const shownOf = (columns: FigureColumn[]): { row: Json; raw: Json }[] => {
    const totals = new Map(totalsBy(figures, columns).map((total) => [keyOf(columns, total.raw), total]));
    const keys = columns === down ? new Set(figures.drillRawRows.map((raw) => keyOf(columns, raw))) : totals.keys();
    return [...keys].flatMap((key) => totals.get(key) ?? []);
  };
  const [lines, columns] = [shownOf(down), shownOf(along)];
  if (
    down.length === 0 ||
    lines.length === 0 ||
    columns.length === 0 ||
    columns.length * measures.length > MOST_COLUMNS
  )
    return <FigureTable {...{ label, figures }} />;

  const headed = (name: string): string[] =>
    measures.map((measure) => (measures.length > 1 ? `${name}: ${headingOf(measure)}` : name));
  return (
    <Grid
      label={label}
      naming={down.length}
      headings={[
        ...down.map(headingOf),
        ...columns.flatMap(({ row }) => headed(textsOf(along, row).join(', '))),
        ...headed('Total'),
      ]}
      lines={lines.map(({ row, raw }) => ({
        cells: [
          ...textsOf(down, row),
          ...columns.flatMap((column) => textsOf(measures, cells.get(keyOf(dimensions, { ...raw, ...column.raw })))),
          ...textsOf(measures, row),
        ],
      }))}
      totals={[
        ...totalLabel(down.length),
        ...[...columns, ...totalsBy(figures, [])].flatMap(({ row }) => textsOf(measures, row)),
      ]}
    />
  );
}
