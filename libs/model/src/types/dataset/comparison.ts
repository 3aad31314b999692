import { DateTime } from 'luxon';
import { z } from 'zod';
import { isObject, quote } from '@metaledger/json';
import { type DateRange, dateRangeOf, isEndOf, isStartOf, operatorsOf, spanOf } from '../../queries/date-ranges';
import type { Granularity } from '../../queries/query';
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
  private readonly shift?: { path: string; kind: Kind; from: DateTime; earlierFrom: DateTime };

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
    this.shift = { path, kind: compareTo.kind, from, earlierFrom: earlier.from };
  }

  /** The period of now that one of the earlier range stands beside. The 29th of February has none in the next year. */
  aligned(path: string, time: Date, unit: Granularity | undefined): Date | undefined {
    if (this.shift?.path !== path) return time;
    const { kind, from, earlierFrom } = this.shift;
    const then = DateTime.fromJSDate(time, { zone: 'UTC' });
    if (kind === 'previousYear' && unit !== 'week') {
      const now = then.plus({ year: 1 });
      return now.day === then.day ? now.toJSDate() : undefined;
    }
    if (unit === undefined) return new Date(+time + +from - +earlierFrom);
    const firstOf = (start: DateTime): DateTime => start.setZone('UTC', { keepLocalTime: true }).startOf(unit);
    return firstOf(from)
      .plus({ [unit]: Math.round(then.diff(firstOf(earlierFrom), unit).as(unit)) })
      .toJSDate();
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
function movedBack(from: DateTime, to: DateTime, kind: Kind, isNamed: boolean): Required<DateRange> {
  const isMonths = isNamed && isStartOf(from, 'month') && isEndOf(to, 'month');
  if (kind === 'previousYear') {
    const end = to.minus({ year: 1 });
    return { isNamed, from: from.minus({ year: 1 }), to: isMonths ? end.endOf('month') : end };
  }
  const unit = isMonths ? 'month' : isStartOf(from, 'day') && isEndOf(to, 'day') ? 'day' : 'millisecond';
  const length = Math.round(to.plus(1).diff(from, unit).as(unit));
  return { isNamed, from: from.minus({ [unit]: length }).startOf(unit), to: from.minus(1) };
}
