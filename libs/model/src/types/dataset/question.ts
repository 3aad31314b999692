import { didYouMean, quote } from '@metaledger/json';
import { fieldOf } from '../../fields/field-paths';
import { Rows } from '../../queries/planner';
import { type Condition, every, type Query } from '../../queries/query';
import { NotQueryable, type QuerySetting } from '../../queries/setting';
import { Periods } from './comparison';
import type { DatasetBody } from './dataset-shape';
import { type Grouping, groupingOf } from './dimensions';
import { Measures } from './measures';
import { COMPARED, type DatasetSelection, FIGURE_LIMITS, memberNamed, pathIn } from './selection';

/** One grouped query: by some of the dimensions, over the present range or the earlier one. */
export interface Pass {
  dimensions: readonly string[];
  isEarlier: boolean;
}

/** A selection of a dataset, with every name checked. It gives the queries that answer it. */
export class Question {
  readonly dimensions: readonly string[];
  /** Those that are shown, and then those that only the order needs. */
  readonly measures: Measures;
  readonly periods: Periods;
  readonly order: readonly { name: string; isDescending: boolean }[];

  constructor(
    readonly dataset: DatasetBody,
    readonly selection: DatasetSelection,
    private readonly setting: QuerySetting,
  ) {
    const { dimensions = [], timeDimensions = [], measures, order = {}, totals } = selection;
    const bucketed = timeDimensions.flatMap(({ dimension, granularity }) => (granularity ? dimension : []));
    this.dimensions = [...new Set([...dimensions, ...bucketed])];
    for (const name of this.dimensions) memberNamed(dataset, 'dimension', dataset.dimensions, name);
    const twice = measures.find((name) => this.dimensions.includes(name));
    if (twice !== undefined && dataset.measures.some(({ name }) => name === twice))
      throw new NotQueryable(`${quote(twice)} is both a dimension and a measure, so one row cannot have the two.`);
    const stray = totals?.groupings.flat().find((name) => !this.dimensions.includes(name));
    if (stray !== undefined)
      throw new NotQueryable(
        `Totals go by selected dimensions, and ${quote(stray)} is none.${didYouMean(stray, this.dimensions)}`,
      );
    this.periods = new Periods(dataset, selection, setting);
    this.order = Object.entries(order).map(([name, direction]) => ({ name, isDescending: direction === 'desc' }));
    const ordering = this.order.flatMap(({ name }) =>
      this.dimensions.includes(name) ? [] : this.measureOrderedBy(name),
    );
    this.measures = new Measures(dataset, [...new Set([...measures, ...ordering])]);
  }

  /** The rows, and then each of the totals. */
  get groupings(): (readonly string[])[] {
    return [this.dimensions, ...(this.selection.totals?.groupings ?? []).map((names) => [...new Set(names)])];
  }

  plan(rows: Rows, { dimensions, isEarlier }: Pass): { query: Query; groupings: Grouping[] } {
    const { dataset, selection, periods } = this;
    const groupings = dimensions.map((name) => {
      const dimension = memberNamed(dataset, 'dimension', dataset.dimensions, name);
      return groupingOf(rows, dimension, this.setting.timezone, {
        stated: selection.timeDimensions?.find((one) => one.dimension === name && one.granularity)?.granularity,
        asked: selection.dateGranularity,
        later: isEarlier ? periods.distanceOf(dimension.field) : undefined,
      });
    });
    const filters = (isEarlier ? periods.earlier : periods.current) ?? [];
    const where = every(
      rows.filter(dataset.filter ?? {}),
      ...filters.map((filter) => selectionFilter(rows, dataset, filter)),
    );
    const groupBy = groupings.map(({ value }) => value);
    const select = [...groupBy, ...this.measures.aggregatesOn(rows)];
    return { groupings, query: rows.query(where, { select, groupBy, limit: this.mostGroups(dimensions) + 1 }) };
  }

  /** With a limit, the rows are picked from more groups than a result may have. */
  mostGroups(dimensions: readonly string[]): number {
    const isCut = dimensions === this.dimensions && (this.selection.limit ?? Infinity) <= FIGURE_LIMITS.rows;
    return isCut ? FIGURE_LIMITS.groups : FIGURE_LIMITS.rows;
  }

  private measureOrderedBy(key: string): string {
    const names = this.dataset.measures.map(({ name }) => name);
    const name = this.selection.compareTo && !names.includes(key) ? key.replace(new RegExp(`${COMPARED}$`), '') : key;
    if (names.includes(name)) return name;
    const meant = didYouMean(key, [...this.dimensions, ...names]);
    throw new NotQueryable(
      `The order names ${quote(key)}, which is no selected dimension and no measure.${meant}`,
      key,
    );
  }
}

/** A filter that may name dimensions too. */
export const selectionFilter = (rows: Rows, dataset: DatasetBody, filter: unknown): Condition =>
  rows.filter(filter, (name) => {
    const path = pathIn(dataset, name);
    const [first = ''] = path.split('.');
    if (fieldOf(rows.object, first)) return path;
    const meant = didYouMean(first, [...dataset.dimensions.map((one) => one.name), ...Object.keys(rows.object.fields)]);
    throw new NotQueryable(
      `The dataset ${quote(dataset.name)} has no dimension or field ${quote(first)}.${meant}`,
      first,
    );
  });
