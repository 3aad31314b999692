import { z } from 'zod';
import { didYouMean, quote } from '@metaledger/json';
import { dateRangeSchema } from '../../queries/date-ranges';
import { NotQueryable } from '../../queries/setting';
import { maybe } from '../../schema/shapes';
import { type DatasetBody, granularity } from './dataset-shape';

export const FIGURE_LIMITS = {
  dimensions: 8,
  measures: 50,
  groupings: 8,
  widgets: 100,
  rows: 10_000,
  groups: 100_000,
} as const;

const dimensions = z.array(z.string()).max(FIGURE_LIMITS.dimensions);

export const compareToSchema = z.strictObject({
  kind: z.enum(['previousPeriod', 'previousYear']),
  dimension: z.string().optional().describe('The one whose range is moved back, if there are several'),
});

/** What is asked of a dataset. */
export const selectionSchema = z.strictObject({
  measures: z.array(z.string()).min(1).max(FIGURE_LIMITS.measures),
  dimensions: dimensions.optional(),
  runtimeFilter: z.unknown().optional().describe('A filter on fields, paths and dimensions'),
  timeDimensions: z
    .array(z.strictObject({ dimension: z.string(), granularity, dateRange: dateRangeSchema.optional() }))
    .max(FIGURE_LIMITS.dimensions)
    .optional(),
  dateGranularity: granularity,
  timezone: z.string().optional(),
  order: z.record(z.string(), z.enum(['asc', 'desc'])).optional(),
  limit: maybe.count,
  offset: maybe.count,
  compareTo: compareToSchema.optional(),
  totals: z.strictObject({ groupings: z.array(dimensions).max(FIGURE_LIMITS.groupings) }).optional(),
});

export type DatasetSelection = z.infer<typeof selectionSchema> & {
  /** A widget's order for the values of its first dimension. */
  stageOrder?: readonly unknown[];
  /** A widget compares only while it has a date range. */
  isComparisonOptional?: boolean;
};

export const COMPARED = '__compare';

export function memberNamed<Member extends { name: string }>(
  dataset: DatasetBody,
  kind: 'dimension' | 'measure',
  members: readonly Member[],
  name: string,
): Member {
  const member = members.find((one) => one.name === name);
  if (member) return member;
  const meant = didYouMean(
    name,
    members.map((one) => one.name),
  );
  throw new NotQueryable(`The dataset ${quote(dataset.name)} has no ${kind} ${quote(name)}.${meant}`, name);
}

/** In a selection, a dimension's name stands for its field. Any other name is a field or a path. */
export const pathIn = ({ dimensions: all }: DatasetBody, name: string): string =>
  all.find((one) => one.name === name)?.field ?? name;
