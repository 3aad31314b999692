import type { FigureColumn, Figures, Json } from '../api/replies';
import { textIn, words } from '../format';

export const COMPARED = '__compare';

export const dimensionsOf = ({ fields }: Pick<Figures, 'fields'>): FigureColumn[] =>
  fields.filter(({ role }) => role === 'dimension');

export const measuresOf = ({ fields }: Pick<Figures, 'fields'>): FigureColumn[] =>
  fields.filter(({ role }) => role === 'measure');

export const isEarlier = ({ name }: FigureColumn): boolean => name.endsWith(COMPARED);

export function headingOf(column: FigureColumn): string {
  const heading = column.label ?? words(column.name.replace(COMPARED, ''));
  return isEarlier(column) ? `${heading}, earlier` : heading;
}

/** A widget's `format` and `currency` stand in where its measure has none. */
export const withFormat = (column: FigureColumn, { format, currency }: Json): FigureColumn => ({
  ...column,
  format: column.format ?? textIn(format),
  currency: column.currency ?? textIn(currency),
});

/** A format is a pattern such as `0,0`, `$0,0.00`, `0.0%` or `0.0a`, or the word `currency` or `percent`. */
function numberStyle({ format = '', currency, percentScale }: FigureColumn): Intl.NumberFormatOptions {
  const digits = /0(?:\.(0*)\[?(0*))?[^0]*$/.exec(format.slice(0, 20));
  const [least, optional] = [digits?.[1]?.length ?? 0, digits?.[2]?.length ?? 0];
  const isPercent = /%|^percent/.test(format) || (format === '' && percentScale === 'whole');
  const code = currency ?? (format.includes('$') ? 'USD' : '');
  return {
    ...(/^[a-z]{3}$/i.test(code) && { style: 'currency', currency: code }),
    ...(isPercent && (percentScale === 'whole' ? { style: 'unit', unit: 'percent' } : { style: 'percent' })),
    ...(digits
      ? { minimumFractionDigits: least, maximumFractionDigits: least + optional }
      : { maximumFractionDigits: 2 }),
    ...(digits && format.endsWith('a') && { notation: 'compact' }),
    useGrouping: !digits || format.includes(','),
  };
}

/** A number with more digits than a double holds arrives as text, and keeps them. */
export function figureText(column: FigureColumn, value: unknown = null, style?: Intl.NumberFormatOptions): string {
  if (value === null) return column.role === 'measure' ? '–' : '(none)';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (column.role === 'measure' && column.type === 'number')
    return new Intl.NumberFormat(undefined, { ...numberStyle(column), ...style }).format(value as number);
  return typeof value === 'string' ? value : JSON.stringify(value);
}
