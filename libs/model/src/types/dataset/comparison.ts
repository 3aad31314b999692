import { DateTime } from 'luxon';
import { z } from 'zod';
import { isObject, quote } from '@metaledger/json';
import { type DateRange, dateRangeOf, isEndOf, isStartOf, operatorsOf, spanOf } from '../../queries/date-ranges';
import type { Distance } from '../../queries/query';
import { NotQueryable, type QuerySetting } from '../../queries/setting';
import { placeholderIn } from '../../references/placeholder-names';
import type { DatasetBody } from './dataset-shape';
import { compareToSchema, type DatasetSelection, pathIn } from './selection';

/** A filter on one date field, and the range that it stands for. */
interface Window {
  path: string;
  range: DateRange;
  filter: unknown;
}

type Kind = z.infer<typeof compareToSchema>['kind'];

/** A selection's filters, and with `compareTo` the same for the earlier period. */
export class Periods {
  readonly current: readonly unknown[];
  readonly earlier?: readonly unknown[];
  private readonly shift?: { path: string; distance: Distance; ms: number };

  constructor(dataset: DatasetBody, selection: DatasetSelection, setting: QuerySetting) {
    const { timeDimensions = [], runtimeFilter, compareTo } = selection;
    const stated = timeDimensions.flatMap(({ dimension, dateRange }): Window | [] => {
      const range = dateRange === undefined ? undefined : dateRangeOf(dateRange, setting);
      return range && (range.from ?? range.to)
        ? { path: pathIn(dataset, dimension), range, filter: { [dimension]: operatorsOf(range) } }
        : [];
    });
    const terms = termsOf(runtimeFilter ?? {});
    this.current = [...terms, ...stated.map(({ filter }) => filter)];
    if (!compareTo) return;
    const written = terms.flatMap((term) => windowIn(term, dataset, setting) ?? []);
    const path =
      compareTo.dimension === undefined
        ? onlyPath(stated.length > 0 ? stated : written)
        : pathIn(dataset, compareTo.dimension);
    const windows = [...stated, ...written].filter((window) => window.path === path);
    const [starts, ends] = [
      windows.flatMap(({ range }) => range.from ?? []),
      windows.flatMap(({ range }) => range.to ?? []),
    ];
    const from = DateTime.max(...starts);
    if (path === undefined || !from) {
      if (selection.isComparisonOptional) return;
      throw new NotQueryable('"compareTo" needs a date range with a start: give one in "timeDimensions".');
    }
    const to = DateTime.min(...ends) ?? DateTime.fromJSDate(setting.now, { zone: setting.timezone }).endOf('day');
    const earlier = movedBack(
      from,
      to,
      compareTo.kind,
      windows.every(({ range }) => range.isNamed),
    );
    const others = this.current.filter((term) => !windows.some(({ filter }) => filter === term));
    const [name = path] = Object.keys(windows[0]?.filter ?? {});
    this.earlier = [...others, { [name]: operatorsOf(earlier) }];
    this.shift = { path, distance: earlier.distance, ms: +from - +earlier.from };
  }

  /** How far the earlier days of a field go forward, so that each falls in the period that it is compared with. */
  distanceOf(path: string): Distance | undefined {
    return this.shift?.path === path ? this.shift.distance : undefined;
  }

  /** The same for an instant that is grouped by as it is. */
  aligned(path: string, time: Date): Date {
    return this.shift?.path === path ? new Date(+time + this.shift.ms) : time;
  }
}

function onlyPath(windows: readonly Window[]): string | undefined {
  const paths = [...new Set(windows.map(({ path }) => path))];
  if (paths.length <= 1) return paths[0];
  throw new NotQueryable(`"compareTo" must name the "dimension" to move back: ${paths.map(quote).join(' or ')}.`);
}

/** The parts of a filter that must all hold. */
function termsOf(filter: unknown): unknown[] {
  if (Array.isArray(filter) && filter.every(isObject)) return filter.flatMap(termsOf);
  if (!isObject(filter) || (typeof filter.field === 'string' && typeof filter.operator === 'string')) return [filter];
  return Object.entries(filter).flatMap(([key, part]) =>
    key === '$and' && Array.isArray(part) ? part.flatMap(termsOf) : [{ [key]: part }],
  );
}

/** A term such as `{"closes": {"$gte": "{current_year_start}"}}`. */
function windowIn(filter: unknown, dataset: DatasetBody, setting: QuerySetting): Window | undefined {
  const [name = '', operators] = (isObject(filter) ? Object.entries(filter)[0] : undefined) ?? [];
  if (!isObject(operators) || name.startsWith('$')) return undefined;
  const { $between, ...others } = operators;
  const bounds = Object.entries(
    Array.isArray($between) ? { $gte: $between[0] as unknown, $lte: $between[1] as unknown, ...others } : operators,
  );
  const range: DateRange = { isNamed: bounds.every(([, end]) => placeholderIn(end) !== undefined) };
  for (const [operator, end] of bounds) {
    const [first, last] = spanOf(end, setting) ?? [];
    if (!first || !last || !/^\$[gl]te?$/.test(operator)) return undefined;
    if (operator.startsWith('$g')) range.from = operator === '$gte' ? first : last.plus(1);
    else range.to = operator === '$lte' ? last : first.minus(1);
  }
  return bounds.length > 0 ? { path: pathIn(dataset, name), range, filter } : undefined;
}

/** The previous period is as long as this one. That of named months is as many months, however many days those have. */
function movedBack(
  from: DateTime,
  to: DateTime,
  kind: Kind,
  isNamed: boolean,
): Required<DateRange> & { distance: Distance } {
  const isMonths = isNamed && isStartOf(from, 'month') && isEndOf(to, 'month');
  if (kind === 'previousYear') {
    const [end, distance] = [to.minus({ year: 1 }), { unit: 'month', count: 12 }] as const;
    return { isNamed, distance, from: from.minus({ year: 1 }), to: isMonths ? end.endOf('month') : end };
  }
  const lengthIn = (unit: 'month' | 'day' | 'millisecond'): number => Math.round(to.plus(1).diff(from, unit).as(unit));
  const unit = isMonths ? 'month' : isStartOf(from, 'day') && isEndOf(to, 'day') ? 'day' : 'millisecond';
  const coarse = isMonths ? 'month' : 'day';
  const distance = { unit: coarse, count: lengthIn(coarse) } as const;
  return { isNamed, distance, from: from.minus({ [unit]: lengthIn(unit) }).startOf(unit), to: from.minus(1) };
}
