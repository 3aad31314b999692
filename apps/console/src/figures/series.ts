import type { FigureColumn, Figures } from '../api/replies';
import { dimensionsOf, figureText, headingOf, measuresOf } from './figure-text';

/** The kinds that are drawn. Any other shows its table. */
export const CHART_KINDS = [
  'bar',
  'column',
  'horizontal-bar',
  'line',
  'area',
  'combo',
  'scatter',
  'pie',
  'donut',
  'funnel',
  'treemap',
  'radar',
];

/** These divide one measure among the values of one dimension. */
export const SHARES = ['pie', 'donut', 'funnel', 'treemap'];

const MOST_POINTS = 2000;
const MOST_SERIES = 24;

export interface Series {
  name: string;
  measure: FigureColumn;
  /** One for each category. */
  values: unknown[];
}

export interface Plotted {
  categories: string[];
  series: Series[];
  /** Whether the categories are times or numbers. */
  isScale: boolean;
}

/** The first dimension gives the categories, and each measure with each value of the others a series. */
export function plotted(kind: string, figures: Figures): Plotted | undefined {
  const [[first, ...others], measures] = [dimensionsOf(figures), measuresOf(figures)];
  if (!CHART_KINDS.includes(kind) || !first || figures.rows.length > MOST_POINTS) return undefined;
  if (measures.some(({ type }) => type !== 'number')) return undefined;

  const [places, categories, series] = [new Map<string, number>(), [] as string[], new Map<string, Series>()];
  for (const [at, row] of figures.rows.entries()) {
    // Two records with one name are two categories.
    const keyOf = (columns: FigureColumn[]): string =>
      JSON.stringify(columns.map(({ name }) => figures.drillRawRows[at]?.[name]));
    const place = places.get(keyOf([first])) ?? categories.push(figureText(first, row[first.name])) - 1;
    places.set(keyOf([first]), place);
    for (const measure of measures) {
      const parts = others.map((column) => figureText(column, row[column.name]));
      const name = [...parts, ...(measures.length > 1 || parts.length === 0 ? [headingOf(measure)] : [])].join(', ');
      const one = series.get(measure.name + keyOf(others)) ?? { name, measure, values: [] };
      series.set(measure.name + keyOf(others), one);
      one.values[place] = row[measure.name];
    }
  }
  const all = [...series.values()];
  const hasLoss = all.some(({ values }) => values.some((value) => Number(value) < 0));
  const fits = SHARES.includes(kind) ? all.length === 1 && !hasLoss : all.length <= MOST_SERIES;
  return fits ? { categories, series: all, isScale: first.type === 'time' || first.type === 'number' } : undefined;
}
